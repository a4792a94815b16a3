// Shards, several clusters in one process, and fewer series.
#include <fmt/core.h>

#include <csignal>
#include <list>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using SeriesByName = std::map<std::pair<std::string, Labels>, double>;

// Returns false if a series is there already. Ages keep rising, so only their presence is compared.
bool add_kafka_series(SeriesByName& all, const Scrape& scrape) {
  bool is_each_new = true;
  for (const Series& series : scrape.all()) {
    if (!series.name.starts_with("kafka_")) continue;
    const bool is_age = series.name.starts_with("kafka_consumergroup_") && series.name.ends_with("_seconds");
    is_each_new &= all.emplace(std::pair(series.name, series.labels), is_age ? 0 : series.value).second;
  }
  return is_each_new;
}

TEST(Shards, TheirUnionIsTheUnshardedScrapeWithNothingTwice) {
  const std::string stem = unique_name("sharded");
  std::vector<rdkafka::NewTopic> topics;
  std::string declared =
      R"(acls = [{ principal = "User:a", operation = "Alter", resource_type = "cluster" }])";
  for (int i = 0; i < 9; ++i) {
    topics.push_back({fmt::format("{}-topic-{}", stem, i), 2});
    declared += fmt::format(R"(
[[topics]]
name = "{0}-topic-{1}"
expected_rate = 1
config = {{ "retention.ms" = 1 }}
[[groups]]
name = "{0}-group-{1}"
max_lag = 5)",
                            stem, i + 2);
  }
  create_topics(topics);
  for (std::size_t i = 0; i < 6; ++i) {
    produce(topics[i].name, 0, 10);
    commit({fmt::format("{}-group-{}", stem, i), fmt::format("{}-group-{}", stem, i + 1)}, topics[i].name,
           {{0, static_cast<int>(i)}, {1, 0}});
  }
  TempDir dir;
  const Arguments flags{kafka().server_flag(), "--topic.filter=" + stem, "--group.filter=" + stem,
                        "--config.file=" + dir.write("tidemark.toml", declared)};
  Exporter whole(flags);
  std::list<Exporter> shards;
  for (int i = 0; i < 3; ++i) shards.emplace_back(flags + Arguments{fmt::format("--shard={}/3", i)});
  whole.wait_until("settled time lag", [](const Scrape& scrape) {
    return scrape.find("kafka_consumergroup_retention_margin_seconds").size() == 12 &&
           scrape.find("kafka_consumer_records_consumed_rate").size() == 12 &&
           scrape.value("kafka_acl_drift");
  });

  SeriesByName expected;
  SeriesByName joined;
  const bool are_equal = eventually([&] {
    expected.clear();
    joined.clear();
    add_kafka_series(expected, whole.scrape());
    for (const Exporter& shard : shards) EXPECT_TRUE(add_kafka_series(joined, shard.scrape()));
    return joined == expected;
  });

  EXPECT_TRUE(are_equal);
  EXPECT_EQ(joined, expected);
  int index = 0;
  for (const Exporter& shard : shards) {
    const Scrape scrape = shard.scrape();
    EXPECT_THAT(scrape.find("kafka_topic_partitions").size(), testing::AllOf(Gt(0), testing::Lt(9)));
    EXPECT_EQ(scrape.value("kafka_brokers").has_value(), index == 0);
    EXPECT_EQ(scrape.value("tidemark_shard_info", {{"shard", std::to_string(index++)}, {"shards", "3"}}), 1);
  }
}

TEST(Clusters, EachHasItsOwnLoginAndFiltersAndOneThatHangsHoldsUpNoOther) {
  const std::string first = create_topic();
  const std::string second = create_topic();
  const std::uint16_t hung_port = free_port();
  const Socket never_answers = Socket::listen_on(hung_port);
  const std::string lasting = fmt::format(R"(clients.listen_address = "127.0.0.1:0"
[[clusters]]
name = "hung"
server = "{}"
collect.timeout = "1h"
[[clusters]]
name = "open"
server = "{}"
topic.filter = "{}"
)",
                                          loopback(hung_port), kafka().address(), first);
  const std::string secured =
      fmt::format(R"([[clusters]]
name = "secured"
server = "{}"
topic.filter = "{}"
[clusters.properties]
security.protocol = "SASL_SSL"
ssl.ca.location = "{}"
sasl = {{ mechanism = "PLAIN", username = "monitor", password = "{}" }}
)",
                  kafka().address(Listener::sasl_ssl), second, kafka().ca_file(), password);
  TempDir dir;
  Exporter exporter({"--config.file=" + dir.write("tidemark.toml", lasting + secured)});
  const auto on = [](const std::string& cluster) { return Labels{{"kafka_cluster", cluster}}; };
  exporter.wait_for("tidemark_kafka_up", {}, 2);
  produce(first, 0, 3);
  produce(second, 0, 5);
  must_run({"TIDEMARK_URL=" + exporter.clients_url(), "kcat", "-P", "-b", kafka().address(), "-t", first,
            "-X", "plugin.library.paths=" + build_path("tidemark-plugin.so")},
           "x\n");

  const std::string ends = "kafka_topic_partition_current_offset";
  const Scrape scrape = exporter.wait_for(ends, {}, 9);

  EXPECT_EQ(scrape.value(ends, on("open")), 4);
  EXPECT_EQ(scrape.value(ends, on("secured")), 5);
  EXPECT_EQ(scrape.value("tidemark_kafka_up", on("hung")), 0);
  exporter.wait_for("kafka_producer_records_sent_total", on("open"), 1);

  dir.write("tidemark.toml", lasting);
  exporter.process().signal(SIGHUP);
  const Scrape reloaded = exporter.wait_for("tidemark_kafka_up", on("secured"), absent);
  EXPECT_THAT(reloaded.value("tidemark_kafka_requests_total", on("open")),
              testing::Ge(scrape.value("tidemark_kafka_requests_total", on("open"))));
  dir.write("tidemark.toml", lasting + secured);
  exporter.process().signal(SIGHUP);
  exporter.wait_for(ends, on("secured"), 5);
}

TEST(FewerSeries, SumsStayWithoutThePartitionsFamilies) {
  const std::string topic = create_topic(2);
  produce(topic, 0, 10);
  const std::string group = group_at(topic, {{0, 3}, {1, 0}});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--no-metrics.per-partition"});

  const Scrape scrape = exporter.wait_for("kafka_topic_messages_in_per_sec", {}, 0);

  EXPECT_THAT(scrape.text(), Not(HasSubstr("partition=")));
  EXPECT_EQ(scrape.value("kafka_consumergroup_backlog_records", of(group, topic)), 7);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag_sum", of(group, topic)), 7);
  EXPECT_THAT(scrape.value("kafka_consumergroup_lag_seconds", of(group, topic)), Optional(Gt(0)));
  EXPECT_EQ(scrape.value("kafka_topic_under_replicated_partitions"), 0);
}

TEST(FewerSeries, GroupsGoByTheirStateWithEitherSource) {
  const std::string topic = create_topic();
  const std::string idle = group_at(topic, {{0, 0}});
  const std::string live = unique_name("live");
  const Consumer member(live, topic);
  for (const std::string source : {"native", "librdkafka"}) {
    Exporter exporter({kafka().server_flag(), "--group.states=stable", "--collect.source=" + source},
                      {with_current_librdkafka()});
    const Scrape scrape = exporter.wait_for("kafka_consumergroup_members", {{"consumergroup", live}}, 1);
    EXPECT_THAT(scrape.text(), Not(HasSubstr(idle)));
  }
}

}  // namespace
}  // namespace tidemark::test
