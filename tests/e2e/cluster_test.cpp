// The cluster side's values, against Kafka's own tools and against each other.
#include <fmt/core.h>
#include <re2/re2.h>

#include <csignal>
#include <sstream>

#include "support/detour.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using model::ApiKey;

// A topic with records on each of three partitions, and a group some way behind on each.
struct Sample {
  std::string topic = create_topic(3, 2, {{"retention.ms", "3600000"}, {"retention.bytes", "5000000"}});
  std::string group;

  Sample() {
    for (const int partition : {0, 1, 2}) produce(topic, partition, 100 * (partition + 1));
    group = group_at(topic, {{0, 100}, {1, 150}, {2, 1}});
  }
};

const Sample& sample() {
  static const Sample made;
  return made;
}

// The GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG rows of kafka-consumer-groups.
void expect_lag_as_in_kafkas_tool(const Scrape& scrape, const Sample& scene) {
  std::istringstream table(must_run(kafka().tool("consumer.group.ConsumerGroupCommand") +
                                    Arguments{"--describe", "--group", scene.group}));
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    std::string group;
    std::string topic;
    int partition = 0;
    double committed = 0;
    double end = 0;
    double lag = 0;
    if (!(std::istringstream(line) >> group >> topic >> partition >> committed >> end >> lag)) continue;
    ++rows;
    EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic, partition)), lag);
    EXPECT_EQ(scrape.value("kafka_consumergroup_current_offset", of(group, topic, partition)), committed);
    EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset",
                           {{"topic", topic}, {"partition", std::to_string(partition)}}),
              end);
  }
  EXPECT_EQ(rows, 3);
}

// kafka-log-dirs prints JSON: for each broker, its replicas and their sizes.
void expect_size_as_in_kafkas_tool(Exporter& exporter, const Scrape& scrape, const Sample& scene) {
  double leaders = 0;
  double all = 0;
  const std::string listing =
      must_run(kafka().tool("LogDirsCommand") + Arguments{"--describe", "--topic-list", scene.topic});
  const auto number_after = [&](const std::string& lead, std::size_t at) {
    return std::stod(listing.substr(at + lead.size()));
  };
  for (const Series& leader : scrape.find("kafka_topic_partition_leader", {{"topic", scene.topic}})) {
    const std::string lead =
        fmt::format(R"("partition":"{}-{}","size":)", scene.topic, leader.labels.at("partition"));
    for (std::size_t at = listing.find(lead); at != std::string::npos; at = listing.find(lead, at + 1)) {
      all += number_after(lead, at);
      if (number_after(R"("broker":)", listing.rfind(R"("broker":)", at)) == leader.value)
        leaders += number_after(lead, at);
    }
  }
  EXPECT_GT(leaders, 6000);
  EXPECT_EQ(all, 2 * leaders);
  const Scrape sizes = exporter.wait_for("kafka_topic_size_bytes", {{"topic", scene.topic}}, leaders);
  EXPECT_EQ(sizes.value("kafka_topic_disk_bytes", {{"topic", scene.topic}}), all);
}

void expect_everything_as_in_kafkas_tools(Exporter& exporter) {
  const Sample& scene = sample();
  const Scrape scrape = exporter.wait_for("kafka_topic_retention_seconds", {{"topic", scene.topic}}, 3600);
  expect_lag_as_in_kafkas_tool(scrape, scene);
  expect_size_as_in_kafkas_tool(exporter, scrape, scene);
  EXPECT_EQ(exporter.scrape().value("tidemark_collector_success"), 8);
}

TEST(Cluster, LagAndSizeEqualKafkasToolsInPlainText) {
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + sample().topic});
  expect_everything_as_in_kafkas_tools(exporter);
}

TEST(Cluster, LagAndSizeEqualKafkasToolsWithTlsScramAndDescribeRightsAlone) {
  Exporter exporter(kafka().login_flags("monitor") + Arguments{"--topic.filter=" + sample().topic},
                    {with_current_librdkafka()});
  expect_everything_as_in_kafkas_tools(exporter);
  EXPECT_THAT(exporter.log(), Not(HasSubstr("warn")));
}

// All that the cluster determines. Rates are 0 in a still scene, once they exist.
std::vector<Series> still_facts(Exporter& exporter) {
  const Sample& scene = sample();
  const Scrape scrape = exporter.wait_until("every family", [&](const Scrape& latest) {
    return latest.value("kafka_consumer_records_consumed_rate", of(scene.group, scene.topic)) &&
           latest.value("kafka_topic_size_bytes") && latest.value("kafka_topic_compacted") &&
           latest.value("kafka_consumergroup_info", {{"state", "Stable"}}) == 1;
  });
  std::vector<Series> facts = scrape.all();
  std::erase_if(facts, [](const Series& series) { return !series.name.starts_with("kafka_"); });
  // These depend on when the exporter looked.
  for (Series& series : facts) {
    if (RE2::PartialMatch(series.name, "(lag|uncertainty|stalled|margin)_seconds|rebalances"))
      series.value = 0;
  }
  return facts;
}

TEST(Cluster, BothSourcesGiveTheSameSeries) {
  const Sample& scene = sample();
  const std::string idle_topic = create_topic(2);
  const std::string live_group = group_at(idle_topic, {{0, 0}});
  const Consumer member(live_group, idle_topic);
  const Arguments flags{kafka().server_flag(), "--topic.filter=" + scene.topic + "|" + idle_topic,
                        "--group.filter=" + scene.group + "|" + live_group};
  Exporter native(flags);
  Exporter on_system_library(flags + Arguments{"--collect.source=librdkafka"});
  Exporter on_current_library(flags + Arguments{"--collect.source=librdkafka"}, {with_current_librdkafka()});

  const std::vector<Series> expected = still_facts(native);

  EXPECT_GT(expected.size(), 70);
  EXPECT_EQ(still_facts(on_system_library), expected);
  EXPECT_EQ(still_facts(on_current_library), expected);
}

TEST(Cluster, OldRequestVersionsGiveTheSameValues) {
  const Sample& scene = sample();
  const Detour as_in_kafka_2_8(limit_versions({{ApiKey::offset_fetch, 7},
                                               {ApiKey::find_coordinator, 3},
                                               {ApiKey::list_groups, 4},
                                               {ApiKey::describe_log_dirs, 2},
                                               {ApiKey::consumer_group_describe, -1}}));
  TempDir dir;
  Exporter exporter(
      {Detour::server_flag(), "--topic.filter=" + scene.topic, "--group.filter=never-seen|" + scene.group,
       "--config.file=" +
           dir.write("tidemark.toml", "groups = [{name = 'never-seen-1'}, {name = 'never-seen-2'}]")});
  expect_everything_as_in_kafkas_tools(exporter);
}

TEST(Cluster, ExportsSettingsAndNoSeriesForUnlimited) {
  const std::string topic = create_topic(
      1, 3, {{"retention.ms", "-1"}, {"cleanup.policy", "delete,compact"}, {"min.insync.replicas", "2"}});
  const Labels limited{{"topic", sample().topic}};

  const Scrape scrape =
      Exporter({kafka().server_flag()}).wait_for("kafka_topic_compacted", {{"topic", topic}}, 1);

  EXPECT_EQ(scrape.value("kafka_topic_min_insync_replicas", {{"topic", topic}}), 2);
  EXPECT_EQ(scrape.value("kafka_topic_retention_seconds", {{"topic", topic}}), absent);
  EXPECT_EQ(scrape.value("kafka_topic_retention_bytes", {{"topic", topic}}), absent);
  EXPECT_EQ(scrape.value("kafka_topic_retention_bytes", limited), 5'000'000);
  EXPECT_EQ(scrape.value("kafka_topic_compacted", limited), 0);
  const std::string id =
      must_run({source_path("scripts/kafka.sh"), "tool", "org.apache.kafka.tools.ClusterTool", "cluster-id",
                "--bootstrap-server", kafka().address()});
  EXPECT_EQ(id, "Cluster ID: " + scrape.find("kafka_brokers").at(0).labels.at("kafka_cluster") + "\n");
  EXPECT_EQ(scrape.value("kafka_brokers"), 3);
}

TEST(Cluster, PromtoolFindsFaultOnlyWithInheritedNames) {
  const Scrape scrape =
      Exporter({kafka().server_flag(), "--clients.listen-address=127.0.0.1:0"})
          .wait_for("kafka_consumer_records_consumed_rate", of(sample().group, sample().topic), 0);
  std::istringstream findings(promtool_findings(scrape));
  std::vector<std::string> families;
  for (std::string line; std::getline(findings, line);) families.push_back(line.substr(0, line.find(' ')));
  EXPECT_THAT(families,
              testing::UnorderedElementsAre("kafka_topic_messages_in_per_sec", "kafka_consumergroup_lag_sum",
                                            "kafka_consumergroup_current_offset_sum"));
}

TEST(Cluster, RatesFollowTheTrafficAndARecreatedTopicStartsAfresh) {
  const std::string topic = create_topic();
  const std::string group = unique_name("group");
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--collect.rate-window=3s"});
  const auto is_near_50 = [](std::optional<double> rate) { return rate > 45 && rate < 55; };
  {
    const Producer producer(topic, 50);
    const Consumer consumer(group, topic);
    exporter.wait_until("both rates", [&](const Scrape& scrape) {
      return is_near_50(scrape.value("kafka_topic_messages_in_per_sec")) &&
             is_near_50(scrape.value("kafka_consumer_records_consumed_rate", of(group, topic)));
    });
  }
  // It misses the deletion, and so meets a topic of the same name that is far ahead.
  exporter.process().signal(SIGSTOP);
  delete_topic(topic);
  create_topics({{topic}});
  produce(topic, 0, 20'000);
  exporter.process().signal(SIGCONT);

  const Scrape scrape = exporter.after_cycles(2);
  EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset"), 20'000);
  EXPECT_EQ(scrape.value("kafka_topic_messages_in_per_sec"), 0);
}

TEST(Cluster, AsksEachBrokerAtMostTwelveTimesACycle) {
  const std::string stem = unique_name("many");
  std::vector<rdkafka::NewTopic> topics;
  std::vector<std::string> groups;
  for (int i = 0; i < 300; ++i) {
    if (i < 60) topics.push_back({fmt::format("{}-{}", stem, i), 3});
    groups.push_back(fmt::format("{}-{}", stem, i));
  }
  create_topics(topics);
  commit(groups, topics.front().name, {{0, 0}, {1, 0}});
  const Consumer member(groups.front(), topics.front().name);
  Detour detour;
  // Sizes and settings are read on every cycle here, which is the worst case.
  Exporter exporter({Detour::server_flag(), "--collect.slow-interval=50ms", "--collect.interval=500ms"});
  const Scrape scrape = exporter.after_cycles(5);
  exporter.process().signal(SIGTERM);
  exporter.process().wait();

  EXPECT_EQ(scrape.find("kafka_consumer_lag", {{"topic", topics.front().name}}).size(), 600);
  for (auto& [broker, requests] : detour.requests()) {
    int total = 0;
    for (const auto& [api, count] : requests) total += count;
    EXPECT_GE(requests[ApiKey::list_groups], 5);
    EXPECT_LE(total, 12 * requests[ApiKey::list_groups]) << "broker " << broker;
  }
}

TEST(Filters, ChooseTopicsAndGroupsAndExclusionWins) {
  const std::string stem = unique_name("filter");
  create_topics({{stem + "-kept"}, {stem + "-dropped"}});
  commit({stem + "-kept", stem + "-dropped"}, stem + "-kept", {{0, 0}});
  commit({stem + "-kept"}, stem + "-dropped", {{0, 0}});

  const Scrape scrape = Exporter({kafka().server_flag(), "--topic.filter=" + stem, "--topic.exclude=dropped",
                                  "--group.filter=" + stem, "--group.exclude=dropped$", "--kafka.name="})
                            .wait_for("kafka_consumer_lag", of(stem + "-kept", stem + "-kept"), 0);

  EXPECT_THAT(scrape.text(), Not(HasSubstr("-dropped")));
  EXPECT_THAT(scrape.text(), Not(HasSubstr("kafka_cluster=")));
  EXPECT_EQ(scrape.find("kafka_topic_partitions").size(), 1);
  EXPECT_THAT(scrape.value("tidemark_visible_topics"), Optional(Gt(2)));
}

TEST(Filters, AFamilyThatIsOffCostsNoRequest) {
  const std::string topic = sample().topic;
  Detour detour;
  Exporter exporter({Detour::server_flag(), "--metrics.include=^kafka_topic_partitions$|^tidemark_"});

  const Scrape scrape = exporter.after_cycles(3);

  EXPECT_EQ(scrape.value("kafka_topic_partitions", {{"topic", topic}}), 3);
  EXPECT_THAT(scrape.text(), Not(HasSubstr("kafka_brokers")));
  for (const auto& [broker, requests] : detour.requests()) {
    for (const auto& [api, count] : requests)
      EXPECT_THAT(api, testing::AnyOf(ApiKey::metadata, ApiKey::api_versions));
  }
}

}  // namespace
}  // namespace tidemark::test
