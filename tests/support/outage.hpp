// Trouble for a broker of the shared Kafka, which lasts as long as the object.
#pragma once

#include <csignal>

#include "support/kafka.hpp"

namespace tidemark::test {

class Suspension {
 public:
  explicit Suspension(Process& process) : process_(process) { process_.signal(SIGSTOP); }
  ~Suspension() { process_.signal(SIGCONT); }
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;

 private:
  Process& process_;
};

class Outage {
 public:
  explicit Outage(int broker) : broker_(broker) {
    Kafka::shared().broker(broker).signal(SIGTERM);
    Kafka::shared().broker(broker).wait();
  }
  ~Outage() { Kafka::shared().restart(broker_); }
  Outage(const Outage&) = delete;
  Outage& operator=(const Outage&) = delete;

 private:
  int broker_;
};

}  // namespace tidemark::test
