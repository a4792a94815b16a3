// Situations that break other monitors' lag, with each source.
#include "broker/pool.hpp"
#include "support/detour.hpp"
#include "support/scene.hpp"
#include "wire/find_coordinator.hpp"
#include "wire/metadata.hpp"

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

  EXPECT_EQ(exporter.after_cycles().value("kafka_consumer_lag", of(group, old_topic)), 30);
}

TEST_P(Lag, HasNoGapWhileMembersComeAndGo) {
  const std::string topic = create_topic(2);
  const std::string group = group_at(topic, {{0, 0}, {1, 0}});
  Exporter exporter = watch(topic);
  exporter.wait_for("kafka_consumer_lag", of(group, topic), 0);
  const auto until_members = [&](int count) {
    exporter.wait_until("members", [&](const Scrape& scrape) {
      EXPECT_EQ(scrape.find("kafka_consumer_lag", of(group, topic)).size(), 2);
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

TEST(Groups, OfBothProtocolsHaveTheirMembers) {
  const std::string topic = create_topic(2);
  produce(topic, 0, 10);
  const std::string classic = unique_name("classic");
  const std::string modern = unique_name("modern");
  const Consumer first(classic, topic);
  const Consumer second(classic, topic);
  const Process java(kafka().tool("consumer.ConsoleConsumer") +
                     Arguments{"--topic", topic, "--group", modern, "--from-beginning", "--command-property",
                               "group.protocol=consumer", "--command-property",
                               "auto.commit.interval.ms=200"});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic});

  exporter.wait_for("kafka_consumergroup_current_offset", of(modern, topic, 0), 10);
  const Scrape scrape = exporter.wait_for("kafka_consumergroup_members", {{"consumergroup", classic}}, 2);

  EXPECT_EQ(scrape.value("kafka_consumergroup_members", {{"consumergroup", modern}}), 1);
  EXPECT_THAT(scrape.value("tidemark_kafka_requests_total", {{"api", "ConsumerGroupDescribe"}}),
              Optional(Gt(0)));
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

  EXPECT_EQ(occurrences(scrape.text(), workers), 1);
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
