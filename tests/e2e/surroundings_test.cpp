// Faults of what is around the brokers: names, clocks, the network, and the controller's reach.
#include "support/detour.hpp"
#include "support/outage.hpp"
#include "support/scene.hpp"
#include "support/unruly.hpp"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// Partition N is on broker N + 1 alone.
std::string topic_on_each_broker() {
  std::string name = unique_name("topic");
  create_topics(
      {{.name = name, .placement = {{model::BrokerId{1}}, {model::BrokerId{2}}, {model::BrokerId{3}}}}});
  return name;
}

std::optional<double> end_on(const Scrape& scrape, int broker) {
  return scrape.value("kafka_topic_partition_current_offset", {{"partition", std::to_string(broker - 1)}});
}

// The name is as long as the address that it replaces.
Detour::Rewrite advertise_third_broker_as(const std::string& name) {
  const std::string port = wire::Writer().int32(kafka().advertised_detour_port(3)).take();
  return [=](model::ApiKey api, std::string& body) {
    const std::size_t at = api == model::ApiKey::metadata ? body.find("127.0.0.1" + port) : std::string::npos;
    if (at != std::string::npos) body.replace(at, name.size(), name);
  };
}

TEST(Surroundings, ANameLookUpThatHangsStallsNothingElseAndPilesUpNoThreads) {
  const std::string topic = topic_on_each_broker();
  const Detour detour(advertise_third_broker_as("slow.test"));
  UnrulySystem system;
  system.begin("slow");
  // Whatever waited for the look-up would wait for an hour.
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic, "--collect.timeout=1h"},
                    system.environment());
  exporter.after_cycles(3);
  const double threads = exporter.process().status("Threads");
  produce(topic, 0, 7);

  const Scrape scrape = exporter.after_cycles(10);

  EXPECT_EQ(end_on(scrape, 1), 7);
  EXPECT_EQ(end_on(scrape, 3), absent);
  exporter.wait_for("kafka_topic_compacted", {}, 0);
  EXPECT_THAT(exporter.scrape().value("kafka_topic_disk_bytes"), Optional(testing::Ge(0)));
  EXPECT_EQ(exporter.process().status("Threads"), threads);
  EXPECT_THAT(exporter.log(),
              HasSubstr(": name look-up failed (no answer in time); the broker advertises this address"));
  system.end("slow");
  EXPECT_EQ(end_on(exporter.after_cycles(3), 3), 0);
}

TEST(Surroundings, AnAdvertisedNameThatIsUnknownIsNamed) {
  const Detour detour(advertise_third_broker_as("none.test"));
  const UnrulySystem system;
  Exporter exporter({Detour::server_flag(), "--topic.filter=^$"}, system.environment());

  const Scrape scrape = exporter.wait_for("tidemark_broker_up", {}, 2);

  EXPECT_THAT(scrape.value("tidemark_kafka_errors_total", {{"error", "NAME_LOOKUP_FAILED"}}),
              Optional(Gt(0)));
  EXPECT_THAT(
      exporter.log(),
      testing::ContainsRegex("broker at none.test:[0-9]+: name look-up failed .Name or service not known"));
}

TEST(Surroundings, AStepOfTheWallClockLeavesRatesAndCyclesAlone) {
  const std::string topic = create_topic();
  const std::string group = unique_name("group");
  const Producer producer(topic, 20);
  const Consumer consumer(group, topic);
  UnrulySystem system;
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--group.filter=" + group,
                     "--collect.rate-window=4s"},
                    system.environment());
  const auto is_near = [](std::optional<double> rate) { return rate > 5 && rate < 80; };
  const auto has_true_rates = [&](const Scrape& scrape) {
    return is_near(scrape.value("kafka_topic_messages_in_per_sec")) &&
           is_near(scrape.value("kafka_consumer_records_consumed_rate"));
  };
  exporter.wait_until("the consumer", has_true_rates);
  exporter.after_cycles(20);

  for (const auto& [step, seconds] : {std::pair{"ahead", 3600}, {"behind", -3600}}) {
    system.begin(step);
    const Scrape scrape = exporter.after_cycles(2);
    system.end(step);

    const double now = model::in_seconds(std::chrono::system_clock::now().time_since_epoch());
    EXPECT_THAT(scrape.value("tidemark_collector_last_success_timestamp_seconds", {{"collector", "offsets"}}),
                Optional(DoubleNear(now + seconds, 60)));
    EXPECT_TRUE(has_true_rates(scrape)) << scrape.text();
    EXPECT_THAT(scrape.value("kafka_consumergroup_lag_seconds"), Optional(testing::Lt(60)));
  }
}

TEST(Surroundings, AnExporterThatWasFrozenWithholdsWhatItKnew) {
  const std::string topic = topic_on_each_broker();
  std::atomic<bool> holds_next_cycle = false;
  std::atomic<bool> is_silent = false;
  const Detour detour([&](model::ApiKey api, std::string&) {
    if (holds_next_cycle && api == model::ApiKey::list_offsets) is_silent = true;
    if (is_silent) throw Detour::Instead("");
  });
  Exporter exporter(
      {Detour::server_flag(), "--topic.filter=" + topic, "--collect.interval=1s", "--collect.timeout=1s"});
  exporter.wait_for("kafka_topic_partitions", {}, 3);
  exporter.after_cycles();

  holds_next_cycle = true;
  ASSERT_TRUE(eventually([&] { return is_silent.load(); }));
  {
    const Suspension freeze(exporter.process());
    std::this_thread::sleep_for(7100ms);
  }

  // Neither the cycle before, nor the one that it was frozen in, which now ends.
  for (int scrape = 0; scrape < 10; ++scrape) {
    EXPECT_THAT(exporter.scrape().text(), testing::Not(testing::HasSubstr("\nkafka_")));
    std::this_thread::sleep_for(50ms);
  }
  holds_next_cycle = false;
  is_silent = false;
  exporter.wait_for("kafka_topic_partitions", {}, 3);
}

TEST(Surroundings, ReconnectsBackOff) {
  const std::uint16_t port = free_port();
  const Socket listener = Socket::listen_on(port);
  const Exporter exporter({"--kafka.server=" + loopback(port), "--collect.interval=1m"});
  std::vector<model::Instant> attempts;
  while (attempts.size() < 5) {
    const Socket closed_at_once = listener.accept();
    attempts.push_back(model::Clock::now());
  }
  EXPECT_GE(attempts[4] - attempts[3], 990ms);
}

TEST(Surroundings, ABrokerThatTakesConnectionsAndAnswersNothingElseHoldsUpOneCycle) {
  const std::string topic = topic_on_each_broker();
  std::atomic<bool> is_wedged = false;
  const Detour detour([&](model::ApiKey api, std::string&) {
    if (is_wedged && Detour::replying_broker() == 3 && api != model::ApiKey::api_versions)
      throw Detour::Instead("");
  });
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic, "--collect.timeout=2s"});
  exporter.wait_for("tidemark_broker_up", {}, 3);
  is_wedged = true;
  exporter.wait_for("tidemark_broker_up", {}, 2);
  exporter.after_cycles();

  for (int i = 0; i < 6; ++i) {
    const Scrape scrape = exporter.after_cycles();
    EXPECT_EQ(end_on(scrape, 1), 0);
    for (const char* collector : {"metadata", "groups", "offsets"})
      EXPECT_THAT(scrape.value("tidemark_collector_duration_seconds", {{"collector", collector}}),
                  Optional(testing::Lt(2)));
  }
  is_wedged = false;
  exporter.wait_for("tidemark_broker_up", {}, 3);
}

TEST(Surroundings, ABrokerWithOldMetadataDoesNotKeepTheExporterInThePast) {
  std::mutex mutex;
  std::string frozen;
  const Detour detour([&](model::ApiKey api, std::string& body) {
    if (api != model::ApiKey::metadata || Detour::replying_broker() != 1) return;
    const std::scoped_lock lock(mutex);
    if (frozen.empty()) frozen = body;
    body = frozen;
  });
  const std::string topic = unique_name("later");
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic,
                     "--metrics.include=^kafka_topic_partitions$|^tidemark"});
  exporter.after_cycles();

  create_topics({{topic}});

  exporter.wait_for("kafka_topic_partitions", {}, 1);
}

TEST(Surroundings, SizesComeBackWithTheirBroker) {
  const std::string topic = topic_on_each_broker();
  std::atomic<bool> is_away = true;
  const Detour detour([&](model::ApiKey, std::string&) {
    if (is_away && Detour::replying_broker() == 3) throw Detour::HangUp();
  });
  Exporter exporter({Detour::server_flag(), "--topic.filter=" + topic, "--collect.slow-interval=1h"});
  EXPECT_EQ(exporter.wait_for("kafka_topic_disk_bytes", {}, 0).value("kafka_topic_size_bytes"), absent);

  is_away = false;

  exporter.wait_for("kafka_topic_size_bytes", {}, 0);
}

}  // namespace
}  // namespace tidemark::test
