#include "rdkafka/admin.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace tidemark::rdkafka {
namespace {

constexpr int poll_ms = 100;
// librdkafka times its calls out itself; this covers the delivery of that result.
constexpr auto timeout_grace = std::chrono::seconds(1);

rd_kafka_resp_err_t count_request(rd_kafka_t* /*client*/, int /*socket*/, const char* /*broker_name*/,
                                  std::int32_t /*broker*/, std::int16_t api, std::int16_t /*version*/,
                                  std::int32_t /*correlation*/, std::size_t /*size*/, void* observer) {
  (*static_cast<model::RequestObserver*>(observer))(model::ApiKey{api});
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

rd_kafka_resp_err_t observe_requests(rd_kafka_t* client, const rd_kafka_conf_t* /*conf*/, void* observer,
                                     char* /*error*/, std::size_t /*error_size*/) {
  return rd_kafka_interceptor_add_on_request_sent(client, "tidemark", count_request, observer);
}

Properties client_properties(const Options& options, Admin::Use use) {
  Properties properties = options.for_client("tidemark");
  // With sparse connections, a call that waits for a dead broker spins.
  properties["enable.sparse.connections"] = "false";
  if (use == Admin::Use::groups) {
    properties["group.id"] = "tidemark-never-joins";
    // By default an end offset would stop at an open transaction.
    properties["isolation.level"] = "read_uncommitted";
  }
  return properties;
}

}  // namespace

Properties Options::for_client(const std::string& default_id) const {
  Properties all = properties;
  std::string& servers = all["bootstrap.servers"];
  for (const model::Address& address : bootstrap)
    servers += (servers.empty() ? "" : ",") + to_string(address);
  all.try_emplace("client.id", default_id);
  all["allow.auto.create.topics"] = "false";
  return all;
}

void log_for_debugging(rd_kafka_conf_t* conf) {
  rd_kafka_conf_set_log_cb(conf, [](const rd_kafka_t*, int, const char* facility, const char* text) {
    spdlog::debug("librdkafka {}: {}", facility, text);
  });
}

std::optional<model::Failure> explain_rejection(const Login& login, const Properties& properties) {
  if (login.rejection() == RD_KAFKA_RESP_ERR__SSL) {
    return model::Failure{
        model::cause::tls,
        "librdkafka: TLS failed; check security.protocol, ssl.ca.location and the host name"};
  }
  if (login.rejection() == RD_KAFKA_RESP_ERR__AUTHENTICATION) {
    const auto mechanism = properties.find("sasl.mechanism");
    const bool uses_scram = mechanism != properties.end() && mechanism->second.starts_with("SCRAM");
    if (uses_scram && version_is_before(2, 6, 1)) {
      return model::Failure{
          model::cause::login,
          fmt::format(
              "librdkafka {} cannot log in to Kafka 4 with SCRAM, even with the right password; run with "
              "librdkafka 2.6.1 or later",
              rd_kafka_version_str())};
    }
    return model::Failure{model::cause::login,
                          "librdkafka: login failed; check sasl.mechanism and its credentials"};
  }
  return std::nullopt;
}

Admin::Admin(Options options, Use use, model::RequestObserver on_request, std::stop_token stop)
    : options_(std::move(options)),
      on_request_(std::move(on_request)),
      stop_(std::move(stop)),
      login_(options_.security) {
  Conf conf = login_.configure(client_properties(options_, use));
  log_for_debugging(conf.get());
  if (on_request_)
    rd_kafka_conf_interceptor_add_on_new(conf.get(), "tidemark", observe_requests, &on_request_);
  client_ = make_client(use == Use::groups ? RD_KAFKA_CONSUMER : RD_KAFKA_PRODUCER, std::move(conf));
  if (!options_.bootstrap.empty()) login_.start(handle());
  // A consumer has a second queue, which would otherwise keep its group's errors for ever.
  if (const Queue group_events{rd_kafka_queue_get_consumer(handle())}) {
    rd_kafka_queue_forward(group_events.get(), Queue(rd_kafka_queue_get_main(handle())).get());
  }
}

int Admin::timeout_ms() const {
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(options_.timeout).count());
}

void Admin::start(const AdminCall& call, rd_kafka_queue_t* queue, void* tag) {
  const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(handle(), RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), timeout_ms(), nullptr, 0);
  rd_kafka_AdminOptions_set_opaque(options.get(), tag);
  if (call.broker) rd_kafka_AdminOptions_set_broker(options.get(), number(*call.broker), nullptr, 0);
  call.start(handle(), options.get(), queue);
}

Queue Admin::start(const AdminCall& call) {
  Queue queue(rd_kafka_queue_new(handle()));
  start(call, queue.get(), nullptr);
  return queue;
}

std::vector<model::Result<Event>> Admin::run(const std::vector<AdminCall>& calls) {
  rd_kafka_poll(handle(), 0);
  login_.begin_round();
  const Queue queue(rd_kafka_queue_new(handle()));
  std::vector<Event> events(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) start(calls[i], queue.get(), &events[i]);

  const model::Instant deadline = model::Clock::now() + options_.timeout + timeout_grace;
  for (std::size_t waiting = calls.size();
       waiting > 0 && !stop_.stop_requested() && model::Clock::now() < deadline;) {
    if (Event event{rd_kafka_queue_poll(queue.get(), poll_ms)}) {
      *static_cast<Event*>(rd_kafka_event_opaque(event.get())) = std::move(event);
      --waiting;
      continue;
    }
    // Every broker will refuse the same credentials, so waiting only repeats the failed login.
    rd_kafka_poll(handle(), 0);
    if (login_.rejection() == RD_KAFKA_RESP_ERR__AUTHENTICATION && waiting == calls.size()) break;
  }

  std::vector<model::Result<Event>> results;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const rd_kafka_resp_err_t error =
        events[i] ? rd_kafka_event_error(events[i].get()) : RD_KAFKA_RESP_ERR__TIMED_OUT;
    // A broker's own error code stays with the event, for the caller to put a name to its subject.
    if (error >= RD_KAFKA_RESP_ERR_UNKNOWN) {
      results.emplace_back(std::move(events[i]));
    } else {
      results.emplace_back(explain(error, calls[i].broker));
    }
  }
  return results;
}

model::Failure Admin::explain(rd_kafka_resp_err_t error, std::optional<model::BrokerId> broker) {
  rd_kafka_poll(handle(), 0);
  if (auto rejection = explain_rejection(login_, options_.properties)) return std::move(*rejection);
  const std::string whom = broker ? fmt::format("broker {}", number(*broker)) : "the cluster";
  if (error == RD_KAFKA_RESP_ERR__TIMED_OUT || error == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE ||
      error == RD_KAFKA_RESP_ERR__TRANSPORT) {
    return {model::cause::timeout,
            fmt::format("librdkafka: no answer from {} within collect.timeout; check kafka.server, "
                        "the network and the brokers' advertised.listeners",
                        whom)};
  }
  return {model::cause::librdkafka,
          fmt::format("librdkafka: a call to {} failed ({}); --log.level=debug shows more", whom,
                      rd_kafka_err2str(error))};
}

void Admin::add_error(model::Faults& faults, model::ApiKey api, rd_kafka_resp_err_t error,
                      std::string_view subject) {
  if (error >= RD_KAFKA_RESP_ERR_UNKNOWN) {
    add_refusal(faults, api, static_cast<model::ErrorCode>(error), subject);
  } else {
    faults.push_back({api, explain(error)});
  }
}

}  // namespace tidemark::rdkafka
