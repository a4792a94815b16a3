// The exporter stays up, and a failure costs only the facts that depended on it.
#include <atomic>
#include <csignal>

#include "support/detour.hpp"
#include "support/outage.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using model::ApiKey;

TEST(Faults, KafkaMayBeDownAtTheStartAndAgainLater) {
  const std::string topic = create_topic();
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic});
  EXPECT_EQ(exporter.after_cycles(3).value("tidemark_kafka_up"), 0);
  EXPECT_EQ(occurrences(exporter.log(), "cannot connect (Connection refused); check kafka.server"), 1);
  {
    const Detour reachable;
    exporter.wait_for("kafka_topic_partitions", {}, 1);
    EXPECT_THAT(exporter.log(), HasSubstr("no longer so: broker at"));
  }
  exporter.wait_for("tidemark_kafka_up", {}, 0);
  const Scrape scrape = exporter.after_cycles();
  EXPECT_THAT(scrape.text(), Not(HasSubstr("\nkafka_")));
  EXPECT_EQ(scrape.find("tidemark_broker_up").size(), 3);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 0);
}

TEST(Faults, AnUnreachableAdvertisedAddressIsNamedOnce) {
  const std::string topic = create_topic();
  Exporter exporter(
      {kafka().server_flag(Listener::detour), "--topic.filter=" + topic, "--collect.timeout=1s"});

  const Scrape scrape = exporter.after_cycles(5);

  EXPECT_EQ(scrape.value("tidemark_kafka_up"), 1);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 0);
  EXPECT_EQ(scrape.value("kafka_topic_partitions"), 1);
  EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset"), absent);
  EXPECT_EQ(success(scrape, "offsets"), 0);
  EXPECT_EQ(occurrences(exporter.log(),
                        loopback(kafka().advertised_detour_port(2)) +
                            ": cannot connect (Connection refused); the broker advertises this address"),
            1)
      << exporter.log();
}

TEST(Faults, ABrokerWithoutARequestLosesOnlyItsFamilies) {
  const std::string topic = create_topic();
  const Detour detour(limit_versions({{ApiKey::describe_log_dirs, -1}, {ApiKey::list_offsets, 5}}));
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic});

  const Scrape scrape = exporter.wait_for("kafka_topic_compacted", {}, 0);

  EXPECT_EQ(scrape.value("kafka_topic_size_bytes"), absent);
  EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset"), absent);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 3);
  EXPECT_EQ(occurrences(exporter.log(), "no usable version of DescribeLogDirs"), 1);
}

TEST(Faults, ARequestThatIsAdvertisedAndThenRefusedLosesOnlyItsFamilies) {
  const std::string topic = create_topic();
  const std::string group = group_at(topic, {{0, 0}});
  const Consumer member(group, topic);
  const Detour detour([](ApiKey api, std::string& body) {
    if (api == ApiKey::describe_groups) throw Detour::HangUp();
    if (api == ApiKey::describe_log_dirs) body = wire::Writer().int32(0).int16(35).array(0).end().take();
  });
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic, "--group.filter=" + group});

  exporter.wait_for("tidemark_collector_success", {{"collector", "groups"}}, 0);
  const Scrape scrape = exporter.after_cycles(12);

  EXPECT_EQ(scrape.value("kafka_consumergroup_members"), absent);
  EXPECT_EQ(scrape.value("kafka_topic_size_bytes"), absent);
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic)), 0);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 3);
  EXPECT_EQ(scrape.value("tidemark_collector_success"), 6);
  EXPECT_EQ(occurrences(exporter.log(), "a broker closes the connection on DescribeGroups"), 1)
      << exporter.log();
}

TEST(Faults, ABrokerThatThrottlesIsLeftAloneForThatLong) {
  std::mutex mutex;
  std::optional<model::Instant> quiet_until;
  // The broker that is asked for metadata throttles, and each cycle goes on to ask it for its groups.
  const Detour detour([&](ApiKey api, std::string& body) {
    const std::scoped_lock lock(mutex);
    if (api == ApiKey::offset_fetch || api == ApiKey::list_offsets) {
      EXPECT_GE(model::Clock::now(), quiet_until);
    }
    if (api != ApiKey::metadata) return;
    body.replace(0, 4, wire::Writer().int32(700).take());
    quiet_until = model::Clock::now() + std::chrono::milliseconds(700);
  });
  const std::string topic = create_topic();
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic,
                     "--metrics.include=^kafka_consumer_lag$|current_offset|^tidemark"});

  const Scrape scrape = exporter.after_cycles(2);

  EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset"), 0);
  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total"), absent);
}

TEST(Faults, ARealQuotaIsNoHungBroker) {
  const std::string topic = create_topic(3);
  const std::string client = unique_name("throttled");
  must_run(kafka().tool("ConfigCommand") +
           Arguments{"--alter", "--client", client, "--add-config", "request_percentage=0.001"});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "-X", "client.id=" + client,
                     "--collect.timeout=3s",
                     "--metrics.include=partition_(current|oldest)_offset|^tidemark"});

  const Scrape scrape = exporter.wait_until("a throttled round", [](const Scrape& latest) {
    return latest.value("tidemark_collector_duration_seconds", {{"collector", "offsets"}}) > 1.5;
  });

  EXPECT_EQ(scrape.value("tidemark_broker_up"), 3);
  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total"), absent);
}

TEST(Faults, AMalformedReplyLosesOnlyItsFamilies) {
  const std::string topic = create_topic();
  group_at(topic, {{0, 0}});
  const Detour cuts_commits([](ApiKey api, std::string& body) {
    if (api == ApiKey::offset_fetch) body.resize(body.size() / 2);
  });

  const Scrape scrape = Exporter({Detour::server_flag(), "--topic.filter=" + topic}).after_cycles();

  EXPECT_EQ(scrape.value("kafka_consumer_lag"), absent);
  EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset"), 0);
  EXPECT_THAT(
      scrape.value("tidemark_kafka_errors_total", {{"api", "OffsetFetch"}, {"error", "MALFORMED_REPLY"}}),
      Optional(Gt(0)));
}

TEST(Faults, SizesWhoseSumDoesNotFitAreAbsent) {
  const std::string topic = create_topic(2);
  const auto with_replicas_of = [&](std::int64_t bytes) {
    const Detour tells_sizes([&](ApiKey api, std::string& body) {
      if (api != ApiKey::describe_log_dirs) return;
      wire::Writer out;
      out.int32(0).int16(0).array(1).int16(0).string("/data").array(1).string(topic).array(2);
      for (const int partition : {0, 1}) out.int32(partition).int64(bytes).int64(0).boolean(false).end();
      body = out.end().end().end().take();
    });
    Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic});
    exporter.wait_for("tidemark_collector_success", {{"collector", "sizes"}}, 1);
    return exporter.after_cycles(2);
  };

  const Scrape small = with_replicas_of(5);
  const Scrape vast = with_replicas_of((INT64_MAX / 2) + 1);

  EXPECT_EQ(small.value("kafka_topic_size_bytes"), 10);
  EXPECT_EQ(small.value("kafka_topic_disk_bytes"), 30);
  EXPECT_EQ(vast.value("kafka_topic_size_bytes"), absent);
  EXPECT_EQ(vast.value("kafka_topic_disk_bytes"), absent);
}

void expect_a_hung_broker_to_be_skipped(const std::string& source) {
  const std::string topic = create_topic(3);
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--collect.timeout=2s",
                     "--collect.source=" + source},
                    {with_current_librdkafka()});
  const Scrape before = exporter.wait_for("kafka_topic_messages_in_per_sec", {}, 0);
  const auto led_by = [&](int broker) {
    const auto leaders = before.find("kafka_topic_partition_leader");
    return std::ranges::find(leaders, broker, &Series::value)->labels;
  };
  {
    const Suspension hang(kafka().broker(3));
    EXPECT_EQ(exporter.wait_for("tidemark_broker_up", {{"broker", "3"}}, 0).value("tidemark_kafka_up"), 1);
    produce(topic, std::stoi(led_by(1).at("partition")), 7);

    const Scrape scrape = exporter.wait_for("kafka_topic_partition_current_offset", led_by(1), 7);

    EXPECT_EQ(scrape.value("kafka_topic_partition_current_offset", led_by(3)), absent);
    EXPECT_EQ(scrape.value("kafka_topic_messages_in_per_sec"), absent);
    EXPECT_EQ(scrape.value("tidemark_broker_up"), 2);
  }
  exporter.wait_for("kafka_topic_partition_current_offset", led_by(3), 0);
}

TEST(Faults, AHungBrokerIsSkippedUntilItAnswers) { expect_a_hung_broker_to_be_skipped("native"); }
TEST(Faults, AHungBrokerIsSkippedByTheLibrdkafkaSourceToo) {
  expect_a_hung_broker_to_be_skipped("librdkafka");
}

// A real broker cannot be made to hang at just that request.
TEST(Faults, AHungBrokerIsSkippedWhenMetadataMeetsItFirst) {
  const std::string topic = create_topic(3);
  for (const std::string source : {"native", "librdkafka"}) {
    constexpr int next_asked = -1;
    std::atomic<int> hung = 0;
    const Detour swallows_replies([&](ApiKey api, std::string& /*body*/) {
      int expected = next_asked;
      if (api == ApiKey::metadata) hung.compare_exchange_strong(expected, Detour::replying_broker());
      if (hung == Detour::replying_broker()) throw Detour::Instead("");
    });
    Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic, "--collect.timeout=2s",
                       "--collect.source=" + source},
                      {with_current_librdkafka()});
    exporter.wait_for("kafka_topic_messages_in_per_sec", {}, 0);
    hung = next_asked;
    ASSERT_TRUE(eventually([&] { return hung != next_asked; })) << source;

    const Scrape scrape = exporter.wait_for("tidemark_broker_up", {{"broker", std::to_string(hung)}}, 0);

    EXPECT_EQ(scrape.value("tidemark_kafka_up"), 1) << source;
    EXPECT_EQ(scrape.value("tidemark_broker_up"), 2) << source;
  }
}

TEST(Faults, AStoppedBrokerLeavesPartitionsOfflineOrUnderTheirMinimumIsr) {
  const std::string single = create_topic(3, 1, {{"min.insync.replicas", "2"}});
  const std::string strict = create_topic(2, 3, {{"min.insync.replicas", "3"}});
  const std::string sturdy = create_topic(2, 3, {{"min.insync.replicas", "2"}});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + single + "|" + strict + "|" + sturdy});
  const std::string offline = "kafka_topic_offline_partitions";
  const std::string under_min_isr = "kafka_topic_under_min_isr_partitions";
  exporter.wait_for(under_min_isr, {}, 0);
  {
    const Outage outage(3);

    const Scrape scrape = exporter.wait_for(under_min_isr, {}, 3);

    EXPECT_EQ(scrape.value(offline), 1);
    EXPECT_EQ(scrape.value(offline, {{"topic", single}}), 1);
    EXPECT_EQ(scrape.value(under_min_isr, {{"topic", strict}}), 2);
    EXPECT_EQ(scrape.value(under_min_isr, {{"topic", sturdy}}), 0);
  }
  EXPECT_EQ(exporter.wait_for(under_min_isr, {}, 0).value(offline), 0);
}

TEST(Faults, SigtermDoesNotWaitForAHungBroker) {
  const std::uint16_t port = free_port();
  const Socket never_answers = Socket::listen_on(port);
  for (const std::string source : {"native", "librdkafka"}) {
    Exporter exporter(
        {"--kafka.server=" + loopback(port), "--collect.timeout=1h", "--collect.source=" + source});
    const Socket waiting = never_answers.accept();
    EXPECT_EQ(exporter.scrape().value("tidemark_kafka_up"), 0);

    exporter.process().signal(SIGTERM);

    EXPECT_TRUE(eventually([&] { return !exporter.process().is_running(); }, std::chrono::seconds(2)))
        << source;
    EXPECT_EQ(exporter.process().wait(), 0);
  }
}

}  // namespace
}  // namespace tidemark::test
