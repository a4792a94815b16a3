#include "rdkafka/probe_clients.hpp"

#include <fmt/core.h>

#include <charconv>
#include <random>
#include <utility>

namespace tidemark::rdkafka {
namespace {

constexpr std::int16_t produce_api = 0;

std::string_view text_of(const void* bytes, std::size_t size) {
  return {static_cast<const char*>(bytes), size};
}

ProbeClients::Serial serial_of(const rd_kafka_message_t& message) {
  const std::string_view text = text_of(message.payload, message.len);
  ProbeClients::Serial serial = 0;
  std::from_chars(text.begin(), text.end(), serial);
  return serial;
}

// Whatever would delay a record is off, since the round trip is to be the cluster's.
Properties common_properties(const Options& options) {
  Properties properties = options.for_client("tidemark-probe");
  properties.insert({{"socket.nagle.disable", "true"}, {"topic.metadata.refresh.interval.ms", "10000"}});
  return properties;
}

}  // namespace

ProbeClients::ProbeClients(const Options& options, std::string topic, model::Duration delivery_timeout,
                           std::function<void()> wake)
    : properties_(options.properties),
      topic_(std::move(topic)),
      wake_(std::move(wake)),
      producer_login_(options.security),
      consumer_login_(options.security) {
  std::random_device random;
  sender_ = fmt::format("{:08x}{:08x}", random(), random());
  start_producer(options, delivery_timeout);
  start_consumer(options);
}

ProbeClients::~ProbeClients() {
  for (const std::int32_t partition : reading_) rd_kafka_consume_stop(consumed_topic_.get(), partition);
  rd_kafka_queue_cb_event_enable(deliveries_.get(), nullptr, nullptr);
  rd_kafka_queue_cb_event_enable(records_.get(), nullptr, nullptr);
}

void ProbeClients::start_producer(const Options& options, model::Duration delivery_timeout) {
  Properties properties = common_properties(options);
  for (const char* alias : {"request.required.acks", "queue.buffering.max.ms", "delivery.timeout.ms",
                            "transactional.id", "delivery.report.only.error"})
    properties.erase(alias);
  properties["acks"] = "all";
  properties["linger.ms"] = "0";
  properties["message.timeout.ms"] = std::to_string(delivery_timeout / std::chrono::milliseconds(1));
  Conf conf = producer_login_.configure(properties);
  log_for_debugging(conf.get());
  rd_kafka_conf_set_events(conf.get(), RD_KAFKA_EVENT_DR);
  rd_kafka_conf_interceptor_add_on_new(conf.get(), "tidemark-probe", time_requests, this);
  producer_ = make_client(RD_KAFKA_PRODUCER, std::move(conf));
  producer_login_.start(producer_.get());
  produced_topic_.reset(rd_kafka_topic_new(producer_.get(), topic_.c_str(), nullptr));
  deliveries_.reset(rd_kafka_queue_get_main(producer_.get()));
  wake_on(deliveries_.get());
}

void ProbeClients::start_consumer(const Options& options) {
  Properties properties = common_properties(options);
  properties.erase("group.id");
  properties["auto.offset.reset"] = "earliest";
  properties["enable.partition.eof"] = "false";
  properties["fetch.min.bytes"] = "1";
  properties["isolation.level"] = "read_uncommitted";
  properties.try_emplace("fetch.error.backoff.ms", "100");
  Conf conf = consumer_login_.configure(properties);
  log_for_debugging(conf.get());
  consumer_ = make_client(RD_KAFKA_CONSUMER, std::move(conf));
  consumer_login_.start(consumer_.get());
  consumed_topic_.reset(rd_kafka_topic_new(consumer_.get(), topic_.c_str(), nullptr));
  records_.reset(rd_kafka_queue_new(consumer_.get()));
  wake_on(records_.get());
}

void ProbeClients::wake_on(rd_kafka_queue_t* queue) {
  rd_kafka_queue_cb_event_enable(
      queue, [](rd_kafka_t*, void* self) { static_cast<ProbeClients*>(self)->wake_(); }, this);
}

// The statistics' round trips would include metadata requests and logins.
rd_kafka_resp_err_t ProbeClients::time_requests(rd_kafka_t* client, const rd_kafka_conf_t* /*conf*/,
                                                void* self, char* /*error*/, std::size_t /*error_size*/) {
  const auto on_response = [](rd_kafka_t*, int, const char*, std::int32_t, std::int16_t api, std::int16_t,
                              std::int32_t, std::size_t, std::int64_t round_trip_us, rd_kafka_resp_err_t,
                              void* opaque) {
    if (api == produce_api && round_trip_us >= 0) {
      auto& clients = *static_cast<ProbeClients*>(opaque);
      const std::scoped_lock lock(clients.requests_mutex_);
      clients.requests_.count += 1;
      clients.requests_.seconds += static_cast<double>(round_trip_us) / 1e6;
    }
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  };
  return rd_kafka_interceptor_add_on_response_received(client, "tidemark-probe", on_response, self);
}

void ProbeClients::send(std::int32_t partition, Serial serial) {
  std::string value = std::to_string(serial);
  if (rd_kafka_produce(produced_topic_.get(), partition, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                       sender_.data(), sender_.size(), nullptr) == 0) {
    ++queued_;
  } else {
    refused_.push_back({serial, rd_kafka_last_error()});
  }
}

ProbeClients::News ProbeClients::poll() {
  News news{.deliveries = std::exchange(refused_, {})};
  while (const Message record{rd_kafka_consume_queue(records_.get(), 0)}) take_record(*record, news);
  while (const Event event{rd_kafka_queue_poll(deliveries_.get(), 0)}) {
    if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_ERROR) {
      producer_login_.note(rd_kafka_event_error(event.get()));
      news.rejection = explain_rejection(producer_login_, properties_);
    }
    if (rd_kafka_event_type(event.get()) != RD_KAFKA_EVENT_DR) continue;
    while (const rd_kafka_message_t* report = rd_kafka_event_message_next(event.get()))
      take_delivery(*report, news);
  }
  rd_kafka_poll(consumer_.get(), 0);
  const std::scoped_lock lock(requests_mutex_);
  news.produce_requests = std::exchange(requests_, {});
  return news;
}

void ProbeClients::take_delivery(const rd_kafka_message_t& message, News& news) {
  --queued_;
  news.deliveries.push_back({serial_of(message), message.err});
  if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR || message.offset < 0 || reading_.contains(message.partition))
    return;
  // Starting at the end would race with the first record.
  if (rd_kafka_consume_start_queue(consumed_topic_.get(), message.partition, message.offset,
                                   records_.get()) == 0)
    reading_.insert(message.partition);
}

void ProbeClients::take_record(const rd_kafka_message_t& message, News& news) {
  if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    news.read_errors.push_back(message.err);
  } else if (text_of(message.key, message.key_len) == sender_) {
    warm_.insert(message.partition);
    news.arrivals.push_back({serial_of(message), message.offset});
  }
}

}  // namespace tidemark::rdkafka
