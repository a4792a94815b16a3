#include "demo/workload.hpp"

#include <fmt/chrono.h>

#include <deque>
#include <random>

namespace tidemark::demo {
namespace {

using namespace std::literals;

constexpr int producer_tick_ms = 20;
constexpr int consumer_poll_ms = 200;
constexpr int flush_ms = 2000;
constexpr int live_tasks = 5000;

std::string random_uuid(std::mt19937_64& random) {
  const auto bits = [&](unsigned count) { return random() >> (64U - count); };
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", bits(32), bits(16), bits(12), 0x8000U | bits(14),
                     bits(48));
}

void send_event(rd_kafka_t* producer, const char* topic, Trouble trouble, std::mt19937_64& random) {
  if (trouble == Trouble::drop && topic == "task.completed"sv) return;
  const bool has_wrong_clock = trouble == Trouble::errors && topic == "task.created"sv && random() % 10 == 0;
  const auto stamp = std::chrono::system_clock::now().time_since_epoch() + (has_wrong_clock ? 24h : 0h);
  std::string task_id = fmt::format("task-{}", random() % live_tasks);
  std::string event = fmt::format(
      R"({{"event_id":"{}","event_type":"{}","timestamp":"{:%FT%TZ}","task_id":"{}","source":"todo-app","version":"1.0"}})",
      random_uuid(random), topic, fmt::gmtime(std::time(nullptr)), task_id);
  const std::array<rd_kafka_vu_t, 5> record = {{
      {RD_KAFKA_VTYPE_TOPIC, {.cstr = topic}},
      {RD_KAFKA_VTYPE_KEY, {.mem = {task_id.data(), task_id.size()}}},
      {RD_KAFKA_VTYPE_VALUE, {.mem = {event.data(), event.size()}}},
      {RD_KAFKA_VTYPE_TIMESTAMP, {.i64 = stamp / 1ms}},
      {RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY}},
  }};
  // A full queue drops the event, as it would in a service that cannot wait.
  rd_kafka_error_destroy(rd_kafka_produceva(producer, record.data(), record.size()));
}

void set_paused(rd_kafka_t* consumer, const char* topic, bool paused) {
  const rdkafka::PartitionList partitions(rd_kafka_topic_partition_list_new(partition_count));
  rd_kafka_topic_partition_list_add_range(partitions.get(), topic, 0, partition_count - 1);
  (paused ? rd_kafka_pause_partitions : rd_kafka_resume_partitions)(consumer, partitions.get());
}

std::chrono::nanoseconds age(const rd_kafka_message_t& event) {
  return std::chrono::system_clock::now().time_since_epoch() -
         std::chrono::milliseconds(rd_kafka_message_timestamp(&event, nullptr));
}

void finish(const rd_kafka_message_t& event) {
  rd_kafka_offset_store(event.rkt, event.partition, event.offset);
}

}  // namespace

void produce_events(rdkafka::Properties properties, const std::atomic<Trouble>& trouble,
                    const std::stop_token& stop) {
  // Without batches it is a request for each record, which a busy laptop's broker falls behind on.
  properties.insert({{"client.id", "todo-app-producer"},
                     {"compression.type", "snappy"},
                     {"acks", "all"},
                     {"linger.ms", "100"}});
  const rdkafka::Client producer = rdkafka::make_client(RD_KAFKA_PRODUCER, rdkafka::make_conf(properties));
  std::mt19937_64 random(std::random_device{}());
  const auto start = std::chrono::steady_clock::now();
  std::array<std::int64_t, streams.size()> sent{};
  while (!stop.stop_requested()) {
    const std::int64_t elapsed_ms = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    for (std::size_t i = 0; i < streams.size(); ++i) {
      const std::int64_t due = elapsed_ms * streams.at(i).events_per_second / 1000;
      for (; sent.at(i) < due; ++sent.at(i)) send_event(producer.get(), streams.at(i).topic, trouble, random);
    }
    rd_kafka_poll(producer.get(), producer_tick_ms);
  }
  rd_kafka_flush(producer.get(), flush_ms);
}

void consume_events(rdkafka::Properties properties, const Service& service,
                    const std::atomic<Trouble>& trouble, const std::stop_token& stop) {
  // At least once: an offset is stored only after its event has been handled.
  properties.insert({{"client.id", service.client_id},
                     {"group.id", service.group},
                     {"auto.offset.reset", "earliest"},
                     {"enable.auto.offset.store", "false"},
                     {"auto.commit.interval.ms", "500"}});
  const rdkafka::Client consumer = rdkafka::make_client(RD_KAFKA_CONSUMER, rdkafka::make_conf(properties));
  rd_kafka_poll_set_consumer(consumer.get());
  const rdkafka::PartitionList topics(rd_kafka_topic_partition_list_new(streams.size()));
  for (const Stream& stream : streams)
    rd_kafka_topic_partition_list_add(topics.get(), stream.topic, RD_KAFKA_PARTITION_UA);
  rd_kafka_subscribe(consumer.get(), topics.get());
  bool paused = false;
  std::deque<rdkafka::Message> in_progress;
  while (!stop.stop_requested()) {
    if (paused != (trouble == Trouble::lag && service.client_id == "todo-app-analytics"sv)) {
      paused = !paused;
      set_paused(consumer.get(), "task.updated", paused);
    }
    rdkafka::Message event(rd_kafka_consumer_poll(consumer.get(), consumer_poll_ms));
    if (event && event->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      if (rd_kafka_topic_name(event->rkt) == "task.created"sv) {
        in_progress.push_back(std::move(event));
      } else {
        finish(*event);
      }
    }
    const bool is_slow = trouble == Trouble::delay && service.client_id == "todo-app-consumer"sv;
    for (; !in_progress.empty() && (!is_slow || age(*in_progress.front()) > 3s); in_progress.pop_front())
      finish(*in_progress.front());
  }
  in_progress.clear();
  rd_kafka_consumer_close(consumer.get());
}

}  // namespace tidemark::demo
