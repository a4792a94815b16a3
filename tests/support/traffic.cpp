#include "support/traffic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/kafka.hpp"
#include "support/net.hpp"
#include "support/wait.hpp"

namespace tidemark::test {
namespace {

using rdkafka::Admin;
using rdkafka::PartitionList;
using Options = const rd_kafka_AdminOptions_t*;

rdkafka::Properties connection(rdkafka::Properties more = {}) {
  more.insert({{"bootstrap.servers", Kafka::shared().address()}, {"log_level", "0"}});
  return more;
}

Admin& admin() {
  static Admin shared({.properties = connection(), .timeout = std::chrono::seconds(60)}, Admin::Use::groups);
  return shared;
}

rdkafka::Event call(decltype(rdkafka::AdminCall::start) start) {
  auto results = admin().run({{std::nullopt, std::move(start)}});
  if (!results.front()) throw std::runtime_error(results.front().failure().message);
  return std::move(*results.front());
}

PartitionList offsets_of(const std::string& topic, const std::map<int, std::int64_t>& offsets) {
  PartitionList list(rd_kafka_topic_partition_list_new(1));
  for (const auto& [partition, offset] : offsets)
    rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition)->offset = offset;
  return list;
}

void await_on_every_broker(const std::string& topic, bool exists) {
  for (int broker = 1; broker <= Kafka::broker_count; ++broker) {
    await(topic, [&] {
      const std::string listing =
          must_run({"kcat", "-L", "-b", loopback(Kafka::shared().port(Listener::plaintext, broker))});
      return (listing.find('"' + topic + '"') != std::string::npos) == exists;
    });
  }
}

void send(rd_kafka_t* producer, const std::string& topic, int partition) {
  const rdkafka::Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> handle(
      rd_kafka_topic_new(producer, topic.c_str(), nullptr));
  std::string record(100, 'x');
  rd_kafka_produce(handle.get(), partition, RD_KAFKA_MSG_F_COPY, record.data(), record.size(), nullptr, 0,
                   nullptr);
}

bool was_committed(const model::Result<rdkafka::Event>& result) {
  if (!result || rd_kafka_event_error(result->get()) != RD_KAFKA_RESP_ERR_NO_ERROR) return false;
  std::size_t count = 0;
  const auto* list = rd_kafka_group_result_partitions(
      rd_kafka_AlterConsumerGroupOffsets_result_groups(result->get(), &count)[0]);
  return std::all_of(list->elems, list->elems + list->cnt,
                     [](const auto& entry) { return entry.err == RD_KAFKA_RESP_ERR_NO_ERROR; });
}

}  // namespace

std::string unique_name(const std::string& stem) {
  static int count = 0;
  return fmt::format("{}-{:04}", stem, ++count);
}

void create_topics(const std::vector<rdkafka::NewTopic>& topics) {
  rdkafka::create_topics(admin(), topics);
  await_on_every_broker(topics.back().name, true);
}

std::string create_topic(int partitions, int replicas, const rdkafka::Properties& settings) {
  std::string name = unique_name("topic");
  create_topics({{name, partitions, replicas, settings}});
  return name;
}

void delete_topic(const std::string& topic) {
  call([&](rd_kafka_t* client, Options options, rd_kafka_queue_t* queue) {
    rd_kafka_DeleteTopic_t* request = rd_kafka_DeleteTopic_new(topic.c_str());
    rd_kafka_DeleteTopics(client, &request, 1, options, queue);
    rd_kafka_DeleteTopic_destroy(request);
  });
  await_on_every_broker(topic, false);
}

void produce(const std::string& topic, int partition, int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) lines += fmt::format("record {}\n", i);
  // Without idempotence, a retry on a brand-new leader could write a record twice.
  must_run({"kcat", "-P", "-b", Kafka::shared().address(), "-t", topic, "-p", std::to_string(partition), "-X",
            "enable.idempotence=true"},
           lines);
}

void delete_records(const std::string& topic, int partition, std::int64_t before) {
  call([&](rd_kafka_t* client, Options options, rd_kafka_queue_t* queue) {
    rd_kafka_DeleteRecords_t* request =
        rd_kafka_DeleteRecords_new(offsets_of(topic, {{partition, before}}).get());
    rd_kafka_DeleteRecords(client, &request, 1, options, queue);
    rd_kafka_DeleteRecords_destroy(request);
  });
}

void commit(const std::vector<std::string>& groups, const std::string& topic,
            const std::map<int, std::int64_t>& offsets) {
  commit(admin(), groups, topic, offsets);
}

void commit(Admin& client, const std::vector<std::string>& groups, const std::string& topic,
            const std::map<int, std::int64_t>& offsets) {
  std::vector<rdkafka::AdminCall> calls;
  calls.reserve(groups.size());
  for (const std::string& group : groups) {
    calls.push_back({std::nullopt, [&](rd_kafka_t* handle, Options options, rd_kafka_queue_t* queue) {
                       auto* request = rd_kafka_AlterConsumerGroupOffsets_new(
                           group.c_str(), offsets_of(topic, offsets).get());
                       rd_kafka_AlterConsumerGroupOffsets(handle, &request, 1, options, queue);
                       rd_kafka_AlterConsumerGroupOffsets_destroy(request);
                     }});
  }
  // The first commits on a cluster wait for its coordinators to load.
  await("commits", [&] { return std::ranges::all_of(client.run(calls), was_committed); });
}

std::string group_at(const std::string& topic, const std::map<int, std::int64_t>& offsets) {
  std::string group = unique_name("group");
  commit({group}, topic, offsets);
  return group;
}

void delete_group(const std::string& group) {
  must_run(Kafka::shared().tool("consumer.group.ConsumerGroupCommand") +
           Arguments{"--delete", "--group", group});
}

Producer::Producer(const std::string& topic, int per_second)
    : thread_([=, properties = connection({{"linger.ms", "0"}})](const std::stop_token& stop) {
        const auto producer = rdkafka::make_client(RD_KAFKA_PRODUCER, rdkafka::make_conf(properties));
        for (auto due = model::Clock::now(); !stop.stop_requested();
             due += model::Duration(std::chrono::seconds(1)) / per_second) {
          std::this_thread::sleep_until(due);
          send(producer.get(), topic, 0);
        }
        rd_kafka_flush(producer.get(), 10'000);
      }) {}

Consumer::Consumer(const std::string& group, const std::string& topic)
    : thread_(
          [topic, properties = connection({{"group.id", group},
                                           {"auto.offset.reset", "earliest"},
                                           {"enable.auto.commit", "false"}})](const std::stop_token& stop) {
            const auto consumer = rdkafka::make_client(RD_KAFKA_CONSUMER, rdkafka::make_conf(properties));
            rd_kafka_subscribe(consumer.get(), offsets_of(topic, {{RD_KAFKA_PARTITION_UA, 0}}).get());
            while (!stop.stop_requested()) {
              const rdkafka::Message record(rd_kafka_consumer_poll(consumer.get(), 50));
              if (record && record->err == RD_KAFKA_RESP_ERR_NO_ERROR)
                rd_kafka_commit_message(consumer.get(), record.get(), 0);
            }
            rd_kafka_consumer_close(consumer.get());
          }) {}

}  // namespace tidemark::test
