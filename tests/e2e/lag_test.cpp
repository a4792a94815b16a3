// Situations that break other monitors' lag, with each source.
#include "support/detour.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

class Lag : public testing::TestWithParam<std::string> {
 protected:
  // Other tests' topics are left out, to keep scrapes small.
  static Exporter watch(const std::string& topics, const Arguments& more = {}) {
    return Exporter(
        Arguments{kafka().server_flag(), "--collect.source=" + GetParam(), "--topic.filter=" + topics} +
        more);
  }
};

INSTANTIATE_TEST_SUITE_P(Sources, Lag, testing::Values("native", "librdkafka"),
                         [](const auto& source) { return source.param; });

TEST_P(Lag, IsNeverNegativeWhenEveryRecordIsCommitted) {
  const std::string topic = create_topic();
  const std::string group = unique_name("group");
  const Producer producer(topic, 200);
  const Consumer consumer(group, topic);
  Exporter exporter = watch(topic, {"--collect.interval=50ms"});
  exporter.wait_until("a commit", [&](const Scrape& scrape) {
    return scrape.value("kafka_consumer_lag", of(group, topic)).has_value();
  });

  std::set<std::optional<double>> commits_seen;
  exporter.wait_until("forty cycles", [&](const Scrape& scrape) {
    // This family is not clamped, so it would show a commit that was read after the end.
    EXPECT_THAT(scrape.value("kafka_consumergroup_lag", of(group, topic)), Optional(testing::Ge(0)));
    EXPECT_THAT(scrape.value("kafka_consumer_lag", of(group, topic)), Optional(testing::Ge(0)));
    commits_seen.insert(scrape.value("kafka_consumergroup_current_offset", of(group, topic)));
    return commits_seen.size() == 40;
  });
}

TEST_P(Lag, IsUnknownWithoutACommit) {
  const std::string topic = create_topic(3);
  for (const int partition : {0, 1, 2}) produce(topic, partition, 50);
  const std::string group = group_at(topic, {{0, 49}, {1, 8}});

  const Scrape scrape = watch(topic).wait_for("kafka_consumergroup_backlog_records", of(group, topic), 43);

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic, 0)), 1);
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic, 1)), 42);
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic, 2)), absent);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag", of(group, topic, 2)), -1);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag_sum", of(group, topic)), 43);
  EXPECT_EQ(scrape.value("kafka_consumergroup_unknown_partitions", of(group, topic)), 1);
  EXPECT_EQ(scrape.value("kafka_consumergroup_current_offset_sum", of(group, topic)), 49 + 8 - 1);
}

TEST_P(Lag, GrowsAfterAConsumerHasCaughtUpAndStopped) {
  const std::string topic = create_topic();
  const std::string group = unique_name("group");
  produce(topic, 0, 20);
  Exporter exporter = watch(topic);
  {
    const Consumer consumer(group, topic);
    exporter.wait_for("kafka_consumer_lag", of(group, topic), 0);
  }
  produce(topic, 0, 500);
  EXPECT_EQ(exporter.after_cycles().value("kafka_consumer_lag", of(group, topic)), 500);
}

TEST_P(Lag, LeavesOutDeletedRecords) {
  const std::string topic = create_topic();
  produce(topic, 0, 100);
  const std::string group = group_at(topic, {{0, 40}});
  delete_records(topic, 0, 100);

  const Scrape scrape = watch(topic).wait_for("kafka_topic_partition_oldest_offset", {{"topic", topic}}, 100);

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic)), 0);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag", of(group, topic)), 60);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lost_records", of(group, topic)), 60);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag_seconds", of(group, topic)), 0);
  EXPECT_EQ(scrape.value("tidemark_lag_lookups_total"), 0);
  EXPECT_EQ(success(scrape, "offsets"), 1);
}

TEST_P(Lag, IsUnknownForACommitPastTheEnd) {
  const std::string topic = create_topic();
  produce(topic, 0, 10);
  const std::string group = group_at(topic, {{0, 5000}});

  const Scrape scrape = watch(topic).wait_for("kafka_consumergroup_current_offset", of(group, topic), 5000);

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic)), absent);
  EXPECT_EQ(scrape.value("kafka_consumergroup_backlog_records", of(group, topic)), absent);
}

TEST_P(Lag, StaysOnATopicThatTheGroupHasLeft) {
  const std::string old_topic = create_topic();
  const std::string new_topic = create_topic();
  produce(old_topic, 0, 10);
  produce(new_topic, 0, 5);
  const std::string group = group_at(old_topic, {{0, 10}});
  const Consumer consumer(group, new_topic);
  Exporter exporter = watch(old_topic + "|" + new_topic);
  exporter.wait_for("kafka_consumer_lag", of(group, new_topic), 0);

  produce(old_topic, 0, 30);

  const Scrape scrape = exporter.after_cycles();
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, old_topic)), 30);
  EXPECT_EQ(scrape.value("kafka_consumergroup_unassigned_partitions", of(group, old_topic)), 1);
  EXPECT_EQ(scrape.value("kafka_consumergroup_unassigned_partitions", of(group, new_topic)), 0);
}

TEST_P(Lag, HasNoGapWhileMembersComeAndGo) {
  const std::string topic = create_topic(2);
  const std::string group = group_at(topic, {{0, 0}, {1, 0}});
  Exporter exporter = watch(topic);
  exporter.wait_for("kafka_consumer_lag", of(group, topic), 0);
  const auto until_members = [&](int count) {
    exporter.wait_until("members", [&](const Scrape& scrape) {
      EXPECT_EQ(scrape.find("kafka_consumer_lag", of(group, topic)).size(), 2);
      EXPECT_EQ(scrape.value("kafka_consumergroup_lag_seconds", of(group, topic)), 0);
      return scrape.value("kafka_consumergroup_members", {{"consumergroup", group}}) == count;
    });
  };
  {
    const Consumer first(group, topic);
    until_members(1);
    const Consumer second(group, topic);
    until_members(2);
  }
  until_members(0);
}

TEST_P(Lag, GoesWithItsGroupOrTopic) {
  const std::string kept = create_topic();
  const std::string doomed = create_topic();
  const std::string doomed_group = group_at(kept, {{0, 0}});
  const std::string kept_group = group_at(doomed, {{0, 0}});
  Exporter exporter = watch(kept + "|" + doomed);
  exporter.wait_for("kafka_consumer_lag", of(doomed_group, kept), 0);
  exporter.wait_for("kafka_consumer_lag", of(kept_group, doomed), 0);

  delete_group(doomed_group);
  delete_topic(doomed);

  const Scrape scrape = exporter.after_cycles();
  EXPECT_THAT(scrape.text(), Not(HasSubstr(doomed)));
  EXPECT_THAT(scrape.text(), Not(HasSubstr(doomed_group)));
  EXPECT_EQ(scrape.value("kafka_topic_partitions", {{"topic", kept}}), 1);
}

TEST_P(Lag, IsAskedForWhenADeclaredGroupIsNotListed) {
  const std::string topic = create_topic();
  produce(topic, 0, 10);
  const std::string declared = group_at(topic, {{0, 3}});
  const std::string undeclared = group_at(topic, {{0, 4}});
  const Detour lists_nothing([](model::ApiKey api, std::string& body) {
    if (api == model::ApiKey::list_groups) body = wire::Writer().int32(0).int16(0).array(0).end().take();
  });
  TempDir dir;
  Exporter exporter({Detour::server_flag(), "--collect.source=" + GetParam(), "--topic.filter=" + topic,
                     "--config.file=" + dir.write("tidemark.toml", "[[groups]]\nname = '" + declared + "'")});

  const Scrape scrape = exporter.wait_for("kafka_consumer_lag", of(declared, topic), 7);

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(undeclared, topic)), absent);
}

}  // namespace
}  // namespace tidemark::test
