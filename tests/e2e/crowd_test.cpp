// Thousands of groups and topics, on a broker of their own.
#include <fmt/core.h>

#include "support/lone_broker.hpp"
#include "support/proxy.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

class Crowd : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    far_port = free_port();
    broker.emplace(LoneBroker::Options{.listeners = {{"FAR", "PLAINTEXT"}},
                                       .advertised = {{"FAR", loopback(far_port)}}});
  }
  static void TearDownTestSuite() { broker.reset(); }

  static rdkafka::Admin admin() {
    return {{.properties = {{"bootstrap.servers", broker->address()}}, .timeout = std::chrono::seconds(120)},
            rdkafka::Admin::Use::groups};
  }

  static inline std::optional<LoneBroker> broker;
  static inline std::uint16_t far_port = 0;
};

TEST_F(Crowd, TenThousandThrowawayGroupsAreCappedAndCountedInBoundedMemory) {
  rdkafka::Admin client = admin();
  rdkafka::create_topics(client, std::vector<rdkafka::NewTopic>{{"orders"}});
  const auto add_groups = [&](const std::string& stem, int count) {
    for (int first = 0; first < count; first += 500) {
      std::vector<std::string> groups;
      for (int i = first; i < std::min(count, first + 500); ++i)
        groups.push_back(fmt::format("{}-{:04}", stem, i));
      commit(client, groups, "orders", {{0, 0}});
    }
  };
  add_groups("wanted", 1);
  TempDir dir;
  Exporter exporter({"--kafka.server=" + broker->address(), "--group.max-groups=100",
                     "--config.file=" + dir.write("t.toml", "[[groups]]\nname = 'wanted-0000'")},
                    under_memory_cap(128));

  add_groups("console-consumer", 10'000);

  const Scrape scrape = exporter.wait_for("tidemark_series_dropped", {}, 9'901);
  EXPECT_EQ(scrape.find("kafka_consumer_lag").size(), 100);
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of("wanted-0000", "orders")), 0);
  // Peaks are compared, as each cycle takes 9 MB for the listing and gives them back.
  exporter.after_cycles(3);
  const double peak_kilobytes = exporter.process().status("VmHWM");
  exporter.after_cycles(15);
  EXPECT_LT(exporter.process().status("VmHWM"), peak_kilobytes + 4000);
}

TEST_F(Crowd, ACycleOnThreeThousandTopicsFarAwayTakesAFewRoundTrips) {
  std::vector<rdkafka::NewTopic> topics;
  topics.reserve(3000);
  for (int i = 0; i < 3000; ++i) topics.push_back({fmt::format("topic-{}", i)});
  rdkafka::Admin client = admin();
  rdkafka::create_topics(client, topics);
  const std::string& near = broker->address("FAR");
  const Proxy proxy(far_port, static_cast<std::uint16_t>(std::stoi(near.substr(near.find(':') + 1))),
                    std::chrono::milliseconds(70));
  Exporter exporter({"--kafka.server=" + loopback(far_port), "--group.filter=^wanted",
                     "--collect.slow-interval=1h",
                     "--metrics.include=^kafka_(consumer_lag|topic_messages_in_per_sec)$|^tidemark"});
  exporter.wait_until("every topic's offsets", [](const Scrape& latest) {
    return latest.find("kafka_topic_messages_in_per_sec").size() >= 3000;
  });
  const auto cycles = [&] {
    return *exporter.scrape().value("tidemark_kafka_requests_total", {{"api", "Metadata"}});
  };

  const double first_cycle = cycles();
  const int first_trip = proxy.round_trips();
  exporter.after_cycles(3);
  const int trips = proxy.round_trips() - first_trip;

  // Metadata, the listing, commits, ends and starts; and the part of a cycle that was under way.
  EXPECT_LE(trips, 5 * (cycles() - first_cycle + 1));
}

}  // namespace
}  // namespace tidemark::test
