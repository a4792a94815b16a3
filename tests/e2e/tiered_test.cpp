// A broker of its own, which has tiered storage and has never seen a transaction.
#include <fmt/core.h>

#include <filesystem>

#include "support/lone_broker.hpp"
#include "support/scene.hpp"
#include "support/stamped.hpp"
#include "support/traffic_shapes.hpp"

namespace tidemark::test {
namespace {

using model::Millis;

constexpr const char* lag_uncertainty = "kafka_consumergroup_lag_uncertainty_seconds";

LoneBroker::Options with_tier_in(const std::string& directory) {
  std::filesystem::create_directory(directory);
  return {.properties = fmt::format(R"(remote.log.storage.system.enable=true
remote.log.storage.manager.class.name=org.apache.kafka.server.log.remote.storage.LocalTieredStorage
remote.log.metadata.manager.listener.name=PLAINTEXT
remote.log.manager.task.interval.ms=200
rsm.config.dir={}
rlmm.config.remote.log.metadata.topic.replication.factor=1
rlmm.config.remote.log.metadata.topic.min.isr=1
rlmm.config.remote.log.metadata.topic.num.partitions=1
log.retention.check.interval.ms=200
log.initial.task.delay.ms=200
)",
                                    directory)};
}

TEST(TieredStorage, IsReadOnlyOnRequest) {
  const TempDir dir;
  const LoneBroker broker(with_tier_in(dir.path("remote")));
  broker.run_tool("TopicCommand",
                  {"--create", "--topic", "events", "--config", "remote.storage.enable=true", "--config",
                   "local.retention.ms=7200000", "--config", "segment.ms=1800000"});
  // A record a minute for a day, in segments of an hour.
  const Millis first = wall_millis() - day;
  Writer writer("events", 0, {{"bootstrap.servers", broker.address()}, {"linger.ms", "1000"}});
  for (Millis from = first; from < first + day; from += hour) {
    std::vector<Millis> stamps;
    for (Millis time = from; time < from + hour; time += 60'000) stamps.push_back(time);
    writer.write(stamps);
  }
  for (const auto& [group, offset] : {std::pair{"old", "240"}, {"recent", "1380"}, {"last", "1439"}}) {
    broker.run_tool(
        "consumer.group.ConsumerGroupCommand",
        {"--reset-offsets", "--execute", "--topic", "events", "--group", group, "--to-offset", offset});
  }
  await("the old segments to leave the broker", [&] {
    const Arguments local_start{"--topic", "events", "--time", "earliest-local"};
    return broker.run_tool("GetOffsetShell", local_start).starts_with("events:0:1320");
  });
  const Arguments flags{"--kafka.server=" + broker.address(), "--topic.filter=events"};
  const auto until_precise = [](Exporter& exporter, const std::string& group) {
    return exporter.wait_until(group + "'s age", [&](const Scrape& scrape) {
      return scrape.value(lag_uncertainty, of(group, "events")).value_or(1e9) < 720;
    });
  };
  const auto hours = [](const Scrape& scrape, const std::string& group) {
    return scrape.value("kafka_consumergroup_lag_seconds", of(group, "events")).value() / 3600;
  };
  const Labels failed_look_ups{{"api", "ListOffsets"}};
  // From here on, whatever reads the remote tier fails.
  std::filesystem::rename(dir.path("remote"), dir.path("away"));

  Exporter careful(flags);
  until_precise(careful, "recent");
  const Scrape scrape = careful.after_cycles(10);

  EXPECT_NEAR(hours(scrape, "recent"), 1, 0.1);
  EXPECT_NEAR(hours(scrape, "old"), 2, 0.1);
  EXPECT_EQ(scrape.value(lag_uncertainty, of("old", "events")), std::numeric_limits<double>::infinity());
  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total", failed_look_ups), absent);
  // Without transactions, a single unread offset is a record.
  EXPECT_EQ(scrape.value("kafka_consumergroup_ambiguous_partitions"), 0);
  EXPECT_GT(hours(scrape, "last") * 60, 0.9);

  Exporter reading(flags + Arguments{"--lag.tiered-storage=read"});
  reading.wait_until("a remote read to fail", [&](const Scrape& latest) {
    return latest.value("tidemark_kafka_errors_total", failed_look_ups).has_value();
  });
  using enum std::filesystem::copy_options;
  std::filesystem::copy(dir.path("away"), dir.path("remote"), recursive | overwrite_existing);
  EXPECT_NEAR(hours(until_precise(reading, "old"), "old"), 20, 0.3);
}

}  // namespace
}  // namespace tidemark::test
