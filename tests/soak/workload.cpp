#include "soak/workload.hpp"

#include <algorithm>

#include "rdkafka/creating.hpp"
#include "soak/cluster.hpp"
#include "support/wait.hpp"

namespace tidemark::soak {
namespace {

using namespace std::chrono_literals;

// Their names fall on different partitions of the offsets topic.
constexpr std::array groups{"reader-a", "reader-b", "reader-c"};

Partition partition_of(const rd_kafka_message_t& record) {
  return {rd_kafka_topic_name(record.rkt), record.partition};
}

}  // namespace

Workload::Workload(const std::string& servers)
    : connection_{{"bootstrap.servers", servers},
                  {"log_level", "0"},
                  {"reconnect.backoff.max.ms", "1000"},
                  {"socket.timeout.ms", "5000"},
                  {"topic.metadata.refresh.interval.ms", "3000"}} {
  std::vector<rdkafka::NewTopic> topics{{spread_topic, spread_partitions, 3}};
  for (int i = 0; i < spread_partitions; ++i) partitions_.emplace_back(spread_topic, i);
  for (const int broker : brokers) {
    topics.push_back({.name = pinned_topic(broker), .placement = {{model::BrokerId{broker}}}});
    partitions_.emplace_back(pinned_topic(broker), 0);
  }
  rdkafka::Admin admin({.properties = {{"bootstrap.servers", servers}}, .timeout = 60s},
                       rdkafka::Admin::Use::topics);
  rdkafka::create_topics(admin, topics);

  clients_.emplace_back([this](const std::stop_token& stop) { produce(stop); });
  for (const char* group : groups)
    clients_.emplace_back([this, group](const std::stop_token& stop) { consume(group, stop); });
  test::await("the first commits", [&] {
    Tally now = tally();
    return std::ranges::all_of(
        groups, [&](const char* group) { return now.committed[group].size() == partitions_.size(); });
  });
}

Tally Workload::tally() const {
  const std::scoped_lock lock(mutex_);
  Tally tally = tally_;
  // A producer that loses its epoch in a fault writes the records that are under way twice.
  for (const auto& [partition, records] : under_way_)
    tally.ceiling[partition] = tally.acknowledged[partition] + (2 * records);
  return tally;
}

void Workload::produce(const std::stop_token& stop) {
  rdkafka::Properties properties = connection_;
  properties.insert({{"enable.idempotence", "true"}, {"message.timeout.ms", "0"}, {"linger.ms", "100"}});
  rdkafka::Conf conf = rdkafka::make_conf(properties);
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_dr_msg_cb(conf.get(), [](rd_kafka_t*, const rd_kafka_message_t* record, void* opaque) {
    auto& self = *static_cast<Workload*>(opaque);
    if (record->err != RD_KAFKA_RESP_ERR_NO_ERROR) return;
    const std::scoped_lock lock(self.mutex_);
    --self.under_way_[partition_of(*record)];
    double& end = self.tally_.acknowledged[partition_of(*record)];
    end = std::max(end, static_cast<double>(record->offset + 1));
  });
  const rdkafka::Client producer = rdkafka::make_client(RD_KAFKA_PRODUCER, std::move(conf));
  std::map<std::string, rdkafka::Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>> topics;
  for (const auto& [topic, number] : partitions_)
    topics[topic].reset(rd_kafka_topic_new(producer.get(), topic.c_str(), nullptr));

  std::string record(20, 'x');
  for (auto due = model::Clock::now(); !stop.stop_requested(); due += 1000ms / records_per_second) {
    std::this_thread::sleep_until(due);
    rd_kafka_poll(producer.get(), 0);
    const std::scoped_lock lock(mutex_);
    for (const Partition& partition : partitions_) {
      ++under_way_[partition];
      rd_kafka_produce(topics[partition.first].get(), partition.second, RD_KAFKA_MSG_F_COPY, record.data(),
                       record.size(), nullptr, 0, nullptr);
    }
  }
}

void Workload::consume(const std::string& group, const std::stop_token& stop) {
  rdkafka::Properties properties = connection_;
  // Its session outlasts every fault, so the group has no reason to rebalance.
  properties.insert({{"group.id", group},
                     {"auto.offset.reset", "earliest"},
                     {"enable.auto.commit", "false"},
                     {"session.timeout.ms", "120000"},
                     {"fetch.min.bytes", "100000"}});
  const rdkafka::Client consumer = rdkafka::make_client(RD_KAFKA_CONSUMER, rdkafka::make_conf(properties));
  const rdkafka::PartitionList topics(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(topics.get(), "^(spread|pinned-.)$", RD_KAFKA_PARTITION_UA);
  rd_kafka_subscribe(consumer.get(), topics.get());
  Offsets read;
  for (auto due = model::Clock::now(); !stop.stop_requested();) {
    const rdkafka::Message record(rd_kafka_consumer_poll(consumer.get(), 100));
    if (record && record->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      double& next = read[partition_of(*record)];
      next = std::max(next, static_cast<double>(record->offset + 1));
    }
    if (model::Clock::now() < due || read.empty()) continue;
    commit(consumer.get(), group, read);
    due = model::Clock::now() + 500ms;
  }
}

void Workload::commit(rd_kafka_t* consumer, const std::string& group, const Offsets& offsets) {
  const rdkafka::PartitionList list(rd_kafka_topic_partition_list_new(1));
  for (const auto& [partition, offset] : offsets) {
    rd_kafka_topic_partition_list_add(list.get(), partition.first.c_str(), partition.second)->offset =
        static_cast<std::int64_t>(offset);
  }
  if (rd_kafka_commit(consumer, list.get(), 0) != RD_KAFKA_RESP_ERR_NO_ERROR) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : std::span(list->elems, static_cast<std::size_t>(list->cnt))) {
    if (entry.err == RD_KAFKA_RESP_ERR_NO_ERROR)
      tally_.committed[group][{entry.topic, entry.partition}] = static_cast<double>(entry.offset);
  }
}

}  // namespace tidemark::soak
