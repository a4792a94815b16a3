// Each kind of group, with real members.
#include <csignal>
#include <sstream>

#include "broker/pool.hpp"
#include "support/detour.hpp"
#include "support/scene.hpp"
#include "wire/find_coordinator.hpp"
#include "wire/metadata.hpp"

namespace tidemark::test {
namespace {

constexpr const char* info = "kafka_consumergroup_info";
constexpr const char* members = "kafka_consumergroup_members";
constexpr const char* idle_members = "kafka_consumergroup_idle_members";
constexpr const char* unassigned = "kafka_consumergroup_unassigned_partitions";
constexpr const char* owner = "kafka_consumergroup_partition_owner";
constexpr const char* rebalances = "kafka_consumergroup_rebalances_total";

class GroupHealth : public testing::TestWithParam<std::string> {
 protected:
  Scrape wait_for_state(const std::string& type, const std::string& state, int member_count) {
    return exporter.wait_until(state, [&](const Scrape& scrape) {
      return scrape.value(info, {{"type", type}, {"state", state}}) == 1 &&
             scrape.value(type == "share" ? "kafka_sharegroup_members" : members) == member_count;
    });
  }

  // The count is a lower bound, and a member that comes is at least one.
  void expect_a_rebalance_since(const Scrape& before) {
    const auto count = exporter.after_cycles().value(rebalances);
    EXPECT_GT(count, before.value(rebalances).value());
    EXPECT_EQ(exporter.after_cycles(3).value(rebalances), count);
  }

  [[nodiscard]] Arguments java_member(const std::string& tool) const {
    return kafka().tool(tool) + Arguments{"--topic", topic, "--group", group};
  }

  // Leaves it without members, 7 and 30 records behind.
  Scrape abandon_a_share_group() {
    Process member(java_member("consumer.ConsoleShareConsumer"));
    wait_for_state("share", "Stable", 1);
    // A share group starts at the end, at a moment that nothing shows.
    await("a record to be read", [&] {
      for (const int partition : {0, 1}) produce(topic, partition, 1);
      return exporter.after_cycles().find("kafka_sharegroup_lag").size() == 2;
    });
    exporter.wait_for("kafka_sharegroup_lag", {}, 0);
    member.signal(SIGTERM);
    member.wait();
    produce(topic, 0, 7);
    produce(topic, 1, 30);
    wait_for_state("share", "Empty", 0);
    return exporter.wait_for("kafka_sharegroup_lag", {{"sharegroup", group}, {"topic", topic}}, 37);
  }

  std::string topic = create_topic(2);
  std::string group = unique_name("group");
  Exporter exporter{{kafka().server_flag(), "--collect.source=" + GetParam(), "--topic.filter=" + topic,
                     "--group.filter=" + group, "--metrics.enable=partition_owner"}};
};

INSTANTIATE_TEST_SUITE_P(Sources, GroupHealth, testing::Values("native", "librdkafka"),
                         [](const auto& source) { return source.param; });

TEST_P(GroupHealth, OfAClassicGroup) {
  commit({group}, topic, {{0, 0}});
  const Scrape empty = wait_for_state("classic", "Empty", 0);
  EXPECT_EQ(empty.value(unassigned), 2);
  EXPECT_EQ(empty.value(rebalances), 0);
  const Consumer first(group, topic);
  const Scrape alone = wait_for_state("classic", "Stable", 1);
  EXPECT_EQ(alone.value(idle_members), 0);
  const Consumer second(group, topic);
  const Consumer third(group, topic);

  const Scrape scrape = wait_for_state("classic", "Stable", 3);

  EXPECT_EQ(scrape.value(idle_members), 1);
  EXPECT_EQ(scrape.value(unassigned), 0);
  EXPECT_EQ(scrape.value(owner, {{"client_id", "rdkafka"}, {"host", "127.0.0.1"}}), 2);
  EXPECT_THAT(scrape.find(info).at(0).labels.at("coordinator"), testing::AnyOf("1", "2", "3"));
  expect_a_rebalance_since(alone);
}

TEST_P(GroupHealth, OfAGroupOnTheConsumerProtocol) {
  produce(topic, 0, 10);
  const Arguments member = java_member("consumer.ConsoleConsumer") +
                           Arguments{"--from-beginning", "--command-property", "group.protocol=consumer",
                                     "--command-property", "auto.commit.interval.ms=200"};
  Process first(member);
  exporter.wait_for("kafka_consumergroup_current_offset", of(group, topic, 0), 10);
  const Scrape alone = wait_for_state("consumer", "Stable", 1);
  EXPECT_EQ(alone.value(owner, {{"client_id", "console-consumer"}}), 2);
  Process second(member);
  Process third(member);

  const Scrape scrape = wait_for_state("consumer", "Stable", 3);

  EXPECT_EQ(scrape.value(idle_members), 1);
  EXPECT_EQ(scrape.value(unassigned), 0);
  expect_a_rebalance_since(alone);
  for (const Process* one : {&first, &second, &third}) one->signal(SIGTERM);
  EXPECT_EQ(wait_for_state("consumer", "Empty", 0).value(unassigned), 2);
}

TEST_P(GroupHealth, OfAStreamsApplicationWithThreeThreads) {
  produce(topic, 1, 10);
  const TempDir state;
  const Process application({source_path("scripts/kafka.sh"), "tool",
                             source_path("tests/hosts/StreamsHost.java"), kafka().address(), group, topic,
                             state.path("")});
  exporter.wait_for("kafka_consumergroup_current_offset", of(group, topic, 1), 10);
  wait_for_state("streams", "Stable", 3);

  const Scrape scrape = exporter.wait_for(idle_members, {}, 1);

  EXPECT_EQ(scrape.value(unassigned), 0);
  EXPECT_EQ(scrape.value(owner, of(group, topic)), 2);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag_seconds"), 0);
  EXPECT_EQ(success(scrape, "groups"), 1);
}

TEST_P(GroupHealth, OfAShareGroupIsAsKafkasToolReports) {
  const Scrape scrape = abandon_a_share_group();

  // GROUP TOPIC PARTITION START-OFFSET LAG
  std::istringstream table(
      must_run(kafka().tool("consumer.group.ShareGroupCommand") + Arguments{"--describe", "--group", group}));
  std::map<std::string, double> told;
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    const std::vector<std::string> cells(std::istream_iterator<std::string>(row), {});
    if (cells.size() == 5 && cells[1] == topic) told[cells[2]] = std::stod(cells[4]);
  }
  ASSERT_EQ(told.size(), 2) << table.str();
  for (const auto& [partition, lag] : told)
    EXPECT_EQ(scrape.value("kafka_sharegroup_lag", {{"partition", partition}}), lag);
  EXPECT_EQ(scrape.value(members), absent);
  EXPECT_EQ(success(scrape, "share_lag"), 1);
}

TEST_P(GroupHealth, OfAShareGroupIsOnThePageAndShutsAGateThatCannotReadIt) {
  abandon_a_share_group();
  const std::string healthy = group_at(topic, {{0, 0}, {1, 0}});
  const auto gate = [&](const std::string& server, const std::string& tolerance) {
    return run({exporter_binary(), "lag", server, "--collect.source=" + GetParam(), "--sample=0s", tolerance,
                "--group.filter=^(" + group + "|" + healthy + ")$"});
  };
  const Detour without_share_lag(limit_versions({{model::ApiKey::describe_share_group_offsets, 0}}));

  const Finished past = gate(kafka().server_flag(), "--max-lag=36");
  const Finished blind = gate(Detour::server_flag(), "--max-lag=1000");

  EXPECT_THAT(http_get(exporter.url("/api/v1/groups")).body, HasSubstr(R"("lag_records":37,)"));
  EXPECT_THAT(http_get(exporter.url("/?group=" + group)).body, HasSubstr(">30<"));
  EXPECT_THAT(past.output, HasSubstr(group + "\" is past its tolerance"));
  EXPECT_EQ(gate(kafka().server_flag(), "--max-lag=1000").status, 0);
  EXPECT_EQ(blind.status, 1);
  EXPECT_THAT(blind.output, HasSubstr(group + "\" cannot be judged"));
}

TEST_P(GroupHealth, ARewindIsCountedOnceAndIsNoNegativeRate) {
  produce(topic, 0, 100);
  commit({group}, topic, {{0, 90}});
  exporter.wait_for("kafka_consumergroup_rewinds_total", {}, 0);

  commit({group}, topic, {{0, 10}});

  const Scrape scrape = exporter.after_cycles(3);
  EXPECT_EQ(scrape.value("kafka_consumergroup_rewinds_total"), 1);
  EXPECT_EQ(scrape.value("kafka_consumer_records_consumed_rate"), 0);
}

// Joins as a Kafka Connect worker does, with an assignment that is not a consumer's.
void join_as_connect_worker(const std::string& group) {
  broker::Pool pool({.bootstrap = {{"127.0.0.1", kafka().port(Listener::plaintext)}}}, [](model::ApiKey) {},
                    {});
  pool.set_brokers(wire::read_metadata(*pool.ask_any(wire::metadata_request()).front(), [](auto) {
                     return false;
                   }).brokers);
  const model::BrokerId coordinator =
      wire::read_find_coordinator(*pool.ask_any(wire::find_coordinator_request({group})).front(), group)
          .front()
          .broker;
  const auto ask = [&](std::int16_t api, wire::Version version, wire::Writer& body) {
    return *pool.exchange({{coordinator, wire::fixed_request(model::ApiKey{api}, {version, version}, body)}})
                .front();
  };
  const std::string opaque("\x00\x02\x7f\xff\xff\xff not partitions", 21);

  const wire::Reply joined = ask(11, 6,
                                 wire::Writer()
                                     .string(group)
                                     .int32(300'000)
                                     .int32(300'000)
                                     .string("")
                                     .string("worker-1")
                                     .string("connect")
                                     .array(1)
                                     .string("sessioned")
                                     .string(opaque)
                                     .end()
                                     .end());
  wire::Reader in = joined.body();
  in.int32();  // throttle time
  ASSERT_EQ(in.error(), model::ErrorCode::none);
  const std::int32_t generation = in.int32();
  in.string();  // protocol
  const std::string_view member = in.string();
  ask(14, 4,
      wire::Writer()
          .string(group)
          .int32(generation)
          .string(member)
          .string("worker-1")
          .array(1)
          .string(member)
          .string(opaque)
          .end()
          .end());
}

TEST(Groups, OfConnectWorkersAreCountedAndNotMisread) {
  const std::string topic = create_topic();
  const std::string ordinary = group_at(topic, {{0, 0}});
  const std::string workers = unique_name("connect");
  join_as_connect_worker(workers);

  const Scrape scrape = Exporter({kafka().server_flag()})
                            .wait_for("kafka_consumergroup_members", {{"consumergroup", workers}}, 1);

  EXPECT_EQ(scrape.value("kafka_consumergroup_info", {{"consumergroup", workers}, {"state", "Stable"}}), 1);
  for (const char* family : {"kafka_consumergroup_idle_members", "kafka_consumergroup_unassigned_partitions"})
    EXPECT_EQ(scrape.value(family, {{"consumergroup", workers}}), absent);
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(ordinary, topic)), 0);
  EXPECT_EQ(success(scrape, "groups"), 1);
}

TEST(Groups, WithAnyBytesInTheirNamesGiveAValidScrape) {
  const std::string topic = create_topic();
  const std::vector<std::string> plain = {"quote\"",    "back\\slash", "new\nline",
                                          "new\\nline", "grüße 日本",  "{a=\"b\"} 1"};
  commit(plain, topic, {{0, 0}});
  commit({"bad\xff"}, topic, {{0, 0}});

  const Scrape scrape = Exporter({kafka().server_flag(), "--topic.filter=" + topic})
                            .wait_until("seven groups", [](const Scrape& latest) {
                              return latest.find("kafka_consumer_lag").size() == 7;
                            });

  for (const std::string& group : plain)
    EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic)), 0) << group;
  EXPECT_THAT(promtool_findings(scrape), Not(HasSubstr("error")));
}

}  // namespace
}  // namespace tidemark::test
