// ./dev demo, as a newcomer meets it.
#include "support/demo.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

TEST(Demo, ShowsTheNineMetricsAtTheWorkloadsRatesAndStopsEverything) {
  DemoRun run({});
  Process& demo = run.process();
  const std::map<std::string, double> rates = {
      {"task.created ", 100}, {"task.updated ", 200}, {"task.deleted ", 50}, {"task.completed ", 150}};
  const auto shows_the_rates = [&](const std::string& family) {
    const std::string screen = demo.output();
    return screen.find(family) != std::string::npos && std::ranges::all_of(rates, [&](const auto& rate) {
             return std::abs((run.shown(family, rate.first) / rate.second) - 1) < 0.1;
           });
  };
  await("the rates", [&] {
    return !demo.is_running() || (shows_the_rates("kafka_topic_messages_in_per_sec") &&
                                  shows_the_rates("kafka_producer_record_send_rate"));
  });
  const std::string screen = demo.output();
  for (const char* family :
       {"kafka_producer_record_send_rate", "kafka_producer_record_error_rate",
        "kafka_producer_request_latency_avg", "kafka_consumer_records_consumed_rate", "kafka_consumer_lag",
        "kafka_consumer_commit_latency_avg", "kafka_topic_partitions", "kafka_topic_size_bytes",
        "kafka_topic_messages_in_per_sec"}) {
    ASSERT_THAT(screen, HasSubstr(std::string(family) + "\n   t"));
  }
  std::vector<std::uint16_t> ports;
  for (const char* heading : {"Metrics", "Prometheus", "Kafka"}) {
    ports.push_back(run.port_of(heading));
    EXPECT_TRUE(Socket::connect_to(ports.back()).is_open());
  }

  demo.signal(SIGINT);

  EXPECT_EQ(demo.wait(), 0);
  for (const std::uint16_t port : ports) EXPECT_FALSE(Socket::connect_to(port).is_open());
}

}  // namespace
}  // namespace tidemark::test
