// The probe, on real brokers.
#include <atomic>

#include "support/detour.hpp"
#include "support/outage.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using testing::Ge;

class Probe : public testing::Test {
 protected:
  [[nodiscard]] Arguments flags(const std::string& timeout = "30s") const {
    return {"--probe.enabled", "--probe.topic=" + topic, "--probe.interval=100ms",
            "--probe.timeout=" + timeout, "--topic.filter=" + topic};
  }

  static double records(const Scrape& scrape, const std::string& result, int broker = 0) {
    Labels labels{{"result", result}};
    if (broker > 0) labels["broker"] = std::to_string(broker);
    return scrape.value("kafka_probe_records_total", labels).value_or(-1);
  }

  static Scrape wait_for_deliveries(Exporter& exporter, int brokers, double each) {
    return exporter.wait_until("deliveries", [&](const Scrape& scrape) {
      for (int broker = 1; broker <= brokers; ++broker) {
        if (records(scrape, "delivered", broker) < each) return false;
      }
      return true;
    });
  }

  static void wait_for_some(Exporter& exporter, const std::string& result, int broker = 0) {
    exporter.wait_until(result, [&](const Scrape& scrape) { return records(scrape, result, broker) > 0; });
  }

  static void wait_to_say(const Exporter& exporter, const std::string& words) {
    ASSERT_TRUE(eventually([&] { return exporter.log().find(words) != std::string::npos; }))
        << exporter.log();
  }

  std::string topic = unique_name("probe");
  Arguments creating{kafka().server_flag(), "--probe.create-topic"};
};

TEST_F(Probe, TwoReplicasShareOneTopicAndEachCountsItsOwnRecords) {
  Exporter one(flags() + creating);
  Exporter other(flags() + creating, {with_current_librdkafka()});
  for (Exporter* exporter : {&one, &other}) {
    const Scrape scrape = wait_for_deliveries(*exporter, 3, 20);

    EXPECT_EQ(scrape.value("kafka_probe_records_total"), records(scrape, "delivered"));
    EXPECT_EQ(scrape.value("kafka_topic_partitions"), 3);
    EXPECT_EQ(scrape.value("kafka_topic_partition_replicas"), 9);
    EXPECT_EQ(success(scrape, "probe"), 1);
    EXPECT_THAT(scrape.value("kafka_probe_round_trip_seconds_count", {{"broker", "2"}}), Optional(Gt(0)));
    const Labels client{{"kafka_cluster", "tidemark-local-clusteQ"}, {"client_id", "tidemark-probe"}};
    EXPECT_EQ(scrape.value("kafka_consumer_records_consumed_total", client), records(scrape, "delivered"));
    EXPECT_THAT(scrape.value("kafka_producer_record_send_rate", client), Optional(Gt(0)));
    EXPECT_THAT(scrape.value("kafka_producer_request_latency_avg", client), Optional(Gt(0)));
    EXPECT_EQ(scrape.value("kafka_producer_record_error_rate", client), 0);
    EXPECT_THAT(promtool_findings(scrape), Not(HasSubstr("probe")));
  }
}

TEST_F(Probe, IsOffByDefaultAndCreatesNothingUnlessAllowed) {
  Exporter off({kafka().server_flag(), "--probe.create-topic", "--probe.topic=" + topic});
  Exporter exporter(flags() + Arguments{kafka().server_flag()});
  wait_to_say(exporter, "does not exist; create it, or set probe.create_topic");
  EXPECT_EQ(success(off.after_cycles(), "probe"), absent);
  const Scrape idle = exporter.after_cycles(3);
  EXPECT_EQ(idle.value("kafka_topic_partitions"), absent);
  EXPECT_EQ(idle.value("kafka_probe_records_total"), absent);
  EXPECT_EQ(success(idle, "probe"), 0);

  create_topics({{.name = topic, .placement = {{model::BrokerId{1}}, {model::BrokerId{2}}}}});

  const Scrape scrape = wait_for_deliveries(exporter, 2, 3);
  EXPECT_EQ(records(scrape, "delivered", 3), -1);
  EXPECT_EQ(scrape.value("kafka_topic_partitions"), 2);
  EXPECT_THAT(exporter.log(), HasSubstr("has no partition on broker 3"));
}

TEST_F(Probe, FollowsBrokersThatComeAndGoAndOutlastsAReload) {
  std::optional<Outage> outage(std::in_place, 3);
  Exporter exporter(flags() + creating);
  EXPECT_EQ(records(wait_for_deliveries(exporter, 2, 3), "delivered", 3), -1);

  outage.reset();

  const Scrape before = wait_for_deliveries(exporter, 3, 10);
  EXPECT_EQ(before.value("kafka_topic_partitions"), 3);
  exporter.process().signal(SIGHUP);
  wait_to_say(exporter, "were reloaded");
  EXPECT_THAT(records(exporter.after_cycles(), "delivered"), Ge(records(before, "delivered")));
  wait_for_deliveries(exporter, 3, records(before, "delivered", 1) + 10);
}

TEST_F(Probe, MakesItsTopicAnewWhenThatIsDeleted) {
  Exporter exporter(flags() + creating);
  wait_for_deliveries(exporter, 3, 10);
  must_run(kafka().tool("TopicCommand") + Arguments{"--delete", "--topic", topic});
  const Scrape after =
      wait_for_deliveries(exporter, 3, records(exporter.after_cycles(), "delivered", 1) + 20);
  EXPECT_EQ(records(after, "duplicate"), 0);
}

TEST_F(Probe, AHungBrokersRecordsFailAndTheOthersGoOn) {
  create_topics({{topic, 3, 1}});
  Exporter exporter(flags("3s") + Arguments{kafka().server_flag(), "--collect.timeout=2s"});
  wait_for_deliveries(exporter, 3, 3);
  {
    const Suspension hang(kafka().broker(3));
    wait_for_some(exporter, "failed", 3);
    const Scrape scrape = wait_for_deliveries(exporter, 2, records(exporter.scrape(), "delivered", 1) + 5);
    EXPECT_THAT(scrape.value("kafka_producer_record_error_rate"), Optional(Gt(0)));
    EXPECT_EQ(scrape.value("kafka_producer_errors_total"), records(scrape, "failed"));
  }
  wait_for_deliveries(exporter, 3, records(exporter.scrape(), "delivered", 3) + 5);
}

TEST_F(Probe, ALostAcknowledgementGivesADuplicateAndAFailingFetchALoss) {
  create_topics({{topic, 3, 1}});
  std::atomic<bool> cuts_a_produce = false;
  std::atomic<bool> cuts_fetches = false;
  const Detour detour([&](model::ApiKey api, std::string&) {
    if (api == model::ApiKey::produce && cuts_a_produce.exchange(false)) throw Detour::HangUp();
    if (api == model::ApiKey::fetch && cuts_fetches) throw Detour::HangUp();
  });
  Exporter exporter(flags("3s") + Arguments{Detour::server_flag()});
  EXPECT_EQ(records(wait_for_deliveries(exporter, 3, 3), "duplicate"), 0);

  cuts_a_produce = true;
  wait_for_some(exporter, "duplicate");
  cuts_fetches = true;
  wait_for_some(exporter, "lost");
}

TEST_F(Probe, NamesEachRightThatItLacks) {
  Exporter exporter(flags("2s") + kafka().login_flags("monitor", "PLAIN") +
                    Arguments{"--probe.create-topic"});
  wait_to_say(exporter, "grant Create and Alter on it");
  create_topics({{topic, 3, 1}});
  wait_to_say(exporter, "grant Write on it");
  EXPECT_EQ(success(exporter.scrape(), "probe"), 0);
  const auto allow = [&](const std::string& operation) {
    must_run(kafka().tool("AclCommand") + Arguments{"--add", "--allow-principal", "User:monitor", "--topic",
                                                    topic, "--operation", operation});
  };
  allow("Write");
  wait_to_say(exporter, "grant Read on it");
  allow("Read");
  const Scrape scrape = wait_for_deliveries(exporter, 3, 3);
  EXPECT_EQ(records(scrape, "failed"), 0);
  EXPECT_THAT(scrape.value("kafka_producer_errors_total", {{"error", "TOPIC_AUTHORIZATION_FAILED"}}),
              Optional(Gt(0)));
  exporter.wait_for("tidemark_collector_success", {{"collector", "probe"}}, 1);
}

}  // namespace
}  // namespace tidemark::test
