#include "metrics/scraper.hpp"

#include <gmock/gmock.h>
#include <prometheus/text_serializer.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "model/text.hpp"
#include "support/observations.hpp"
#include "support/process.hpp"
#include "support/scrape.hpp"

namespace tidemark::metrics {
namespace {

using namespace std::chrono_literals;
using model::Measure;

constexpr model::Instant start{1h};

model::Policies policies() {
  static const model::GroupPolicy billing{5000, 1500ms, true, {{"team", "pay\"ments"}}};
  return {.of_group = [](std::string_view group) { return group == "billing" ? &billing : nullptr; },
          .expected_rates = {{"orders", 2.5}},
          .topics = {{"orders", {.partitions = 3, .replication_factor = 3}}}};
}

// Only partition 0 has a commit. Partition 2 has no leader if it has no end.
std::shared_ptr<const model::Snapshot> snapshot_of(const std::string& cluster,
                                                   std::optional<model::Offset> third_end = 0,
                                                   std::size_t max_group_partitions = 100) {
  const model::Rules rules{.max_group_partitions = max_group_partitions,
                           .needs = Selection().needs(),
                           .policies = policies(),
                           .time_lag = {.floor_window = 8s}};
  model::History history;
  advance(history, test::orders(start - 2s, {0, 0, third_end}, {{0, 0}}), rules, start);
  for (auto elapsed = 0s; elapsed < 10s; elapsed += 2s)
    advance(history, test::orders(start + elapsed, {100, 0, third_end}, {{0, 40}}), rules, start);
  model::Observation observation = test::orders(start + 10s, {150, 7, third_end}, {{0, 45}});
  for (model::Partition& partition : observation.layout.partitions) partition.last_stable = 140;
  observation.groups.front().declared = max_group_partitions > 2;
  observation.rights = std::make_shared<model::RightsSurvey>(model::RightsSurvey{
      start, {{{"User:shop", model::Operation::write, model::ResourceType::topic, true, "ord"}, false}}});
  observation.groups.push_back({.name = "mail",
                                .type = model::GroupType::share,
                                .coordinator = model::BrokerId{1},
                                .membership = model::Membership{},
                                .share_lags = {{0, 0}, {1, 6}, {2, 1}}});
  observation.sizes = std::make_shared<model::Survey<model::TopicSize>>(
      model::Survey<model::TopicSize>{start, {{"orders", {{1}, {4096, 8192}}}}});
  observation.settings = std::make_shared<model::Survey<model::TopicSettings>>(
      model::Survey<model::TopicSettings>{start, {{"orders", {{1}, {60'500ms, 1'000'000, 2, true, true}}}}});
  model::Snapshot snapshot = advance(history, observation, rules, start + 10s);
  snapshot.cluster = cluster;
  return std::make_shared<const model::Snapshot>(std::move(snapshot));
}

LiveFacts live_facts() {
  const model::ClientName client{"reported", "shop", "writer"};
  LiveFacts facts{"1.2.3", "2.0.2", true, {1.5, 1'700'000'000, 2048, 4096, 9, 1024}};
  facts.clusters = {
      {"production",
       true,
       {{model::BrokerId{1}, true}},
       1,
       1,
       {{model::Collector::metadata, {true, 250ms, std::chrono::system_clock::time_point(1'700'000'100s)}}},
       17,
       {{"Metadata", 2}},
       {{{"OffsetFetch", "NOT_COORDINATOR"}, 1}}}};
  facts.clusters[0].probe = std::make_shared<model::ProbeFacts>(
      model::ProbeFacts{{{model::BrokerId{1}, {{3, 1, 0, 0}, {0, 2, 0, 1}, 0.015625}}}});
  facts.clusters[0].interval = 5s;
  facts.clusters[0].shard = {0, 2};
  facts.clients_cluster = "production";
  facts.refusals = {{{"web", "idle_time"}, 3}};
  facts.clients = {.counters = {{{Measure::sent, client, "", "orders"}, {600, 60, 1}},
                                {{Measure::failed, client, "", "orders"}, {30, 30, 0.5}},
                                {{Measure::errors, client, "", "_MSG_TIMED_OUT"}, {30}},
                                {{Measure::retried, client}, {3}},
                                {{Measure::requests, client}, {40, 4}},
                                {{Measure::request_seconds, client}, {2, 0.5}},
                                {{Measure::consumed, client, "billing", "orders"}, {45}},
                                {{Measure::commits, client, "billing"}, {8, 2}},
                                {{Measure::commit_seconds, client, "billing"}, {1, 0.125}},
                                {{Measure::commits_failed, client, "billing"}, {0}}},
                   .queued = {{client, 4}},
                   .instances = {{{client, "producer", "plugin"}, 2}},
                   .reports = {{"accepted", 12}}};
  return facts;
}

std::string joined(const Pieces& pieces) {
  std::string text;
  for (const auto& piece : pieces) text += *piece;
  return text;
}

test::Scrape scrape(const Snapshots& snapshots, const LiveFacts& live = live_facts()) {
  return test::Scrape(joined(Scraper({}, policies()).scrape(live, snapshots, false)));
}

TEST(Scraper, GivesTheGoldenScrapeWhichHasEveryFamily) {
  const std::string text = scrape({snapshot_of("production")}).text();
  const std::string golden = test::source_path("tests/data/scrape.txt");
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::getenv("UPDATE_GOLDEN") != nullptr) std::ofstream(golden) << text;
  EXPECT_EQ(text, test::read_file(golden));
  for (const Definition& entry : catalogue())
    EXPECT_THAT(text, testing::HasSubstr("# HELP " + std::string(entry.name) + " "));
}

TEST(Scraper, ALeaderlessPartitionHasNoLeaderOrOffsetsAndItsTopicNoRate) {
  const test::Scrape leaderless = scrape({snapshot_of("production", std::nullopt)});
  const test::Labels third{{"partition", "2"}};
  EXPECT_EQ(leaderless.value("kafka_topic_partition_leader", third), std::nullopt);
  EXPECT_EQ(leaderless.value("kafka_topic_partition_current_offset", third), std::nullopt);
  EXPECT_EQ(leaderless.value("kafka_topic_partition_leader_is_preferred", third), 0);
  EXPECT_EQ(leaderless.value("kafka_topic_messages_in_per_sec"), std::nullopt);
}

TEST(Scraper, AMeanWithoutSamplesHasNoSeries) {
  LiveFacts idle = live_facts();
  for (auto& [key, counter] : idle.clients.counters) counter.recent = 0;
  EXPECT_EQ(scrape({}, idle).value("kafka_producer_request_latency_avg"), std::nullopt);
  EXPECT_EQ(scrape({}, idle).value("kafka_producer_request_duration_seconds_count"), 40);
}

TEST(Scraper, WeighsAClientsOwnMeanWithTheOtherInstancesRoundTrips) {
  LiveFacts mixed = live_facts();
  mixed.clients.own_means[{Measure::requests, {"reported", "shop", "writer"}}] = {12, 0.3};
  mixed.clients.own_means[{Measure::commits, {"reported", "shop", "java"}, "mail"}] = {2, 0.5};
  const test::Scrape means = scrape({}, mixed);
  EXPECT_EQ(means.value("kafka_producer_request_latency_avg"), 50);
  EXPECT_EQ(means.value("kafka_consumer_commit_latency_avg", {{"consumergroup", "mail"}}), 250);
  EXPECT_EQ(means.value("kafka_consumer_commit_duration_seconds_count", {{"client_id", "java"}}),
            std::nullopt);
}

TEST(Scraper, WithoutAClusterTheClientsGroupsHaveTheSameDeclarations) {
  LiveFacts sidecar = live_facts();
  sidecar.clusters.clear();
  for (const char* family : {"kafka_consumergroup_lag_limit", "kafka_consumergroup_lag_limit_seconds",
                             "kafka_consumergroup_declared_info"}) {
    const auto from_cluster = scrape({snapshot_of("production")}).find(family);
    EXPECT_EQ(from_cluster.size(), 1);
    EXPECT_EQ(scrape({}, sidecar).find(family), from_cluster);
  }
}

TEST(Scraper, KeepsAFamilyTogetherAcrossClusters) {
  EXPECT_EQ(scrape({snapshot_of("one"), snapshot_of("two")}).find("kafka_consumer_lag").size(), 2);
}

TEST(Scraper, CountsTheSeriesOfAGroupOverTheLimit) {
  const test::Scrape capped = scrape({snapshot_of("production", 0, 2)});
  EXPECT_EQ(capped.value("kafka_consumergroup_lag"), std::nullopt);
  EXPECT_EQ(capped.value("tidemark_series_dropped", {{"family", "kafka_consumergroup_lag"}}), 3);
  EXPECT_EQ(capped.value("tidemark_series_dropped", {{"family", "kafka_consumer_lag"}}), 1);
  EXPECT_EQ(capped.value("kafka_topic_partitions"), 3);
}

TEST(Scraper, RendersASnapshotOnceAndJoinsTheTwoPartsAsOneGzipMember) {
  Scraper scraper({}, policies());
  const Snapshots snapshots{snapshot_of("production")};
  const Pieces first = scraper.scrape(live_facts(), snapshots, true);
  EXPECT_EQ(scraper.scrape(live_facts(), snapshots, true).at(2), first.at(2));
  EXPECT_NE(scraper.scrape(live_facts(), {snapshot_of("production")}, true).at(2), first.at(2));
  EXPECT_EQ(test::must_run({"gzip", "-d"}, joined(first)), scrape(snapshots).text());
}

TEST(Scraper, ATopicWithoutACommitHasNoneOfKafkaExportersGroupSeries) {
  model::History history;
  const test::Scrape owned = scrape(
      {std::make_shared<const model::Snapshot>(advance(history, test::orders(start, {5}), {}, start))});
  EXPECT_EQ(owned.value("kafka_consumergroup_unknown_partitions"), 1);
  for (const char* family : {"current_offset", "current_offset_sum", "lag", "lag_sum"})
    EXPECT_EQ(owned.value(std::string("kafka_consumergroup_") + family), std::nullopt) << family;
}

TEST(Scraper, AddsConstantLabelsExceptWhereAFamilyHasItsOwn) {
  Scraper scraper({}, policies(), {.labels = {{"site", "a\"b"}, {"type", "constant"}}});
  const test::Scrape labelled(joined(scraper.scrape(live_facts(), {snapshot_of("production")}, false)));
  for (const char* family : {"kafka_consumer_lag", "kafka_producer_records_sent_total", "tidemark_kafka_up"})
    EXPECT_TRUE(labelled.value(family, {{"site", "a\"b"}, {"type", "constant"}})) << family;
  EXPECT_EQ(labelled.value("kafka_consumergroup_info", {{"site", "a\"b"}, {"type", "classic"}}), 1);
}

TEST(Scraper, CanLeaveOutThePartitionsThatNoMemberOwns) {
  Scraper scraper({}, policies(), {.owned_partitions_only = true});
  const test::Scrape owned(joined(scraper.scrape(live_facts(), {snapshot_of("production")}, false)));
  EXPECT_EQ(owned.find("kafka_consumergroup_lag").size(), 1);
  EXPECT_EQ(owned.value("kafka_consumergroup_current_offset_sum"), 45);
}

TEST(TextWriter, GivesTheSameTextAsPrometheusCpp) {
  const Definition& family = definition(Family::consumer_lag);
  prometheus::MetricFamily expected{std::string(family.name), std::string(family.help),
                                    prometheus::MetricType::Gauge};
  std::string text;
  TextWriter out([&](std::string_view chunk) { text += chunk; });
  out.begin(family.family);
  std::mt19937_64 random(5);
  for (model::Index i = 0; i < 3000; ++i) {
    std::string group;
    for (int length = 0; length < 8; ++length) group += static_cast<char>(random());
    const auto whole = static_cast<std::int64_t>(random() >> (14 + (random() % 50))) - 1;
    const double fraction = static_cast<double>(whole) / 7919;
    out.select("a\"b", {group, "orders"});
    i % 2 == 0 ? out.sample(whole, i) : out.sample(fraction, i);
    expected.metric.push_back({.label = {{"kafka_cluster", "a\"b"},
                                         {"consumergroup", model::to_text(group)},
                                         {"topic", "orders"},
                                         {"partition", std::to_string(i)}},
                               .gauge = {i % 2 == 0 ? static_cast<double>(whole) : fraction}});
  }
  out.flush();
  EXPECT_TRUE(text == prometheus::TextSerializer().Serialize({expected}));
}

}  // namespace
}  // namespace tidemark::metrics
