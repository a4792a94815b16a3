// A librdkafka client for the Admin API, whose calls run as a batch under one deadline.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "model/failure.hpp"
#include "model/types.hpp"
#include "rdkafka/login.hpp"

namespace tidemark::rdkafka {

struct Options {
  std::vector<model::Address> bootstrap;
  Properties properties;
  model::Duration timeout = std::chrono::seconds(10);
  auth::Security security;

  // The properties of a client of this cluster, which creates no topic unasked.
  [[nodiscard]] Properties for_client(const std::string& default_id) const;
};

// librdkafka repeats a lasting fault on every attempt, so its lines are for debugging only.
void log_for_debugging(rd_kafka_conf_t* conf);

// None unless TLS or the login has failed.
std::optional<model::Failure> explain_rejection(const Login& login, const Properties& properties);

struct AdminCall {
  // Bypasses librdkafka's choice, which can be a stale coordinator or a hung broker.
  std::optional<model::BrokerId> broker;
  std::function<void(rd_kafka_t*, const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)> start;
};

class Admin {
 public:
  // Group calls crash on any handle but a consumer's. That one looks for a coordinator, so others do without.
  enum class Use : std::uint8_t { topics, groups };

  Admin(Options options, Use use, model::RequestObserver on_request = {}, std::stop_token stop = {});
  Admin(const Admin&) = delete;
  Admin& operator=(const Admin&) = delete;
  ~Admin() = default;

  // One result for each call, in order.
  std::vector<model::Result<Event>> run(const std::vector<AdminCall>& calls);

  // Starts a call without waiting. Its result, or its timeout, arrives on the queue.
  Queue start(const AdminCall& call);

  // Names the cause, which for a timeout is often a connection that failed earlier.
  model::Failure explain(rd_kafka_resp_err_t error, std::optional<model::BrokerId> broker = std::nullopt);

  // Adds an error that came with a part of a reply.
  void add_error(model::Faults& faults, model::ApiKey api, rd_kafka_resp_err_t error,
                 std::string_view subject);

  [[nodiscard]] rd_kafka_t* handle() const { return client_.get(); }
  [[nodiscard]] int timeout_ms() const;

 private:
  void start(const AdminCall& call, rd_kafka_queue_t* queue, void* tag);

  Options options_;
  model::RequestObserver on_request_;
  std::stop_token stop_;
  Login login_;
  // Last, since its threads use the members above.
  Client client_;
};

}  // namespace tidemark::rdkafka
