// Records with chosen timestamps, and transactions. Everything here throws when it fails.
#pragma once

#include <span>

#include "model/timeline.hpp"
#include "rdkafka/client.hpp"

namespace tidemark::test {

model::Millis wall_millis();

// One partition's producer.
class Writer {
 public:
  Writer(const std::string& topic, int partition, rdkafka::Properties properties = {});

  // Returns when the broker has them all.
  void write(std::span<const model::Millis> stamps);
  void write(std::size_t count, model::Millis stamp) { write(std::vector(count, stamp)); }

 protected:
  [[nodiscard]] rd_kafka_t* client() const { return producer_.get(); }

 private:
  std::string topic_;
  int partition_;
  std::size_t delivered_ = 0;
  rdkafka::Client producer_;
};

// On partition 0. It is open until it is committed.
class Transaction : public Writer {
 public:
  explicit Transaction(const std::string& topic);
  void commit();
};

// As a consumer sees them, by offset.
std::map<model::Offset, model::Millis> read_stamps(const std::string& topic, int partition);

}  // namespace tidemark::test
