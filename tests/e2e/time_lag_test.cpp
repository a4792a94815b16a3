// Lag in seconds, on real logs. Ages are checked against the clock on both sides of the cycle that found
// them.
#include <atomic>

#include "support/detour.hpp"
#include "support/scene.hpp"
#include "support/stamped.hpp"
#include "support/traffic_shapes.hpp"

namespace tidemark::test {
namespace {

using model::ApiKey;
using model::Millis;
using testing::Lt;

constexpr Millis minute = 60'000;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr const char* lag_seconds = "kafka_consumergroup_lag_seconds";
constexpr const char* uncertainty = "kafka_consumergroup_lag_uncertainty_seconds";
constexpr const char* stalled = "kafka_consumergroup_stalled_seconds";

double seconds_since(Millis time) { return static_cast<double>(wall_millis() - time) / 1000; }

class TimeLag : public testing::Test {
 protected:
  // Whether the cluster has transactions depends on the tests that ran before.
  [[nodiscard]] Arguments flags() const { return {"--topic.filter=" + topic, "--lag.marker-allowance=0"}; }
  [[nodiscard]] Exporter watch(const Arguments& more = {}) const {
    return Exporter(flags() + Arguments{kafka().server_flag()} + more);
  }
  [[nodiscard]] std::optional<double> value(const Scrape& scrape, const std::string& family) const {
    return scrape.value(family, of(group, topic));
  }

  // One a second, from that time on.
  void write_history(Millis first, Millis count) const {
    std::vector<Millis> stamps(static_cast<std::size_t>(count));
    std::ranges::generate(stamps, [next = first]() mutable { return std::exchange(next, next + 1000); });
    Writer(topic, 0).write(stamps);
  }

  void expect_age_of(Millis stamp, Exporter& exporter) const {
    exporter.wait_until("a precise age", [&](const Scrape& scrape) {
      return value(scrape, uncertainty).value_or(infinity) <= seconds_since(stamp) / 100;
    });
    const double age_before = seconds_since(stamp);
    const Scrape scrape = exporter.after_cycles();
    EXPECT_LE(value(scrape, lag_seconds).value(), seconds_since(stamp));
    EXPECT_GE(value(scrape, lag_seconds).value() + value(scrape, uncertainty).value(), age_before);
  }

  // For records whose timestamps are wrong by that much.
  void expect_arrival_to_win(Millis skew) const {
    Writer writer(topic, 0);
    writer.write(100, wall_millis() + skew);
    commit({group}, topic, {{0, 100}});
    Exporter exporter = watch();
    exporter.wait_for(lag_seconds, of(group, topic), 0);
    const Millis sent = wall_millis();
    writer.write(100, sent + skew);

    const Scrape scrape = exporter.wait_until("two seconds of lag", [&](const Scrape& latest) {
      EXPECT_THAT(value(latest, lag_seconds), Optional(testing::Ge(0)));
      return value(latest, lag_seconds) > 2;
    });

    EXPECT_LE(value(scrape, lag_seconds), seconds_since(sent));
    EXPECT_THAT(value(scrape, uncertainty), Optional(Lt(60)));
  }

  std::string topic = create_topic(1, 1, {{"retention.ms", "-1"}});
  std::string group = unique_name("group");
};

TEST_F(TimeLag, IsZeroWhenCaughtUpOnATopicThatHasBeenQuietForADay) {
  write_history(wall_millis() - day, 100);
  commit({group}, topic, {{0, 100}});

  const Scrape scrape = watch().after_cycles();

  for (const char* family : {lag_seconds, uncertainty, stalled, "kafka_consumergroup_catch_up_seconds"})
    EXPECT_EQ(value(scrape, family), 0) << family;
  EXPECT_EQ(scrape.value("tidemark_lag_lookups_total"), 0);
}

TEST_F(TimeLag, NeedsNoHistoryAndNoRightButDescribe) {
  const Millis first = wall_millis() - (45 * minute);
  write_history(first, 2000);
  commit({group}, topic, {{0, 0}});
  // It has time for one cycle.
  Exporter exporter(kafka().login_flags("monitor") + flags() + Arguments{"--collect.interval=1h"});

  const Scrape scrape = exporter.wait_until(
      "a cycle", [&](const Scrape& latest) { return value(latest, stalled).has_value(); });

  EXPECT_THAT(value(scrape, lag_seconds),
              Optional(testing::AllOf(Gt(2700), testing::Le(seconds_since(first)))));
  EXPECT_EQ(value(scrape, uncertainty), 0);
}

TEST_F(TimeLag, RisesWithTheClockWhileTheCommitIsFrozenAndNeedsNoMoreLookUps) {
  const Millis first = wall_millis() - (7 * hour);
  write_history(first, 5000);
  commit({group}, topic, {{0, 3600}});
  for (const std::string source : {"native", "librdkafka"}) {
    Exporter exporter = watch({"--collect.source=" + source, "--metrics.enable=kafka_consumer_lag_seconds"});
    expect_age_of(first + hour, exporter);
    const Scrape before = exporter.scrape();

    const Scrape after = exporter.after_cycles(5);

    const auto rise = [&](const char* family) {
      return value(after, family).value() - value(before, family).value();
    };
    EXPECT_GT(rise(stalled), 0);
    EXPECT_NEAR(rise(lag_seconds), rise(stalled), 0.01);
    EXPECT_EQ(after.value("kafka_consumer_lag_seconds", of(group, topic, 0)), value(after, lag_seconds));
    EXPECT_EQ(value(after, "kafka_consumergroup_catch_up_seconds"), infinity);
    EXPECT_EQ(after.value("tidemark_lag_lookups_total"), before.value("tidemark_lag_lookups_total"));
  }
}

TEST_F(TimeLag, OfABackfillIsSinceItsArrival) { expect_arrival_to_win(-365 * day); }

TEST_F(TimeLag, StillRisesWhenTheProducersClockIsAhead) { expect_arrival_to_win(30 * minute); }

TEST_F(TimeLag, IsThatOfTheFirstRecordLeftAndGivesTheRetentionMargin) {
  topic = create_topic(1, 1, {{"retention.ms", "7200000"}});
  const Millis first = wall_millis() - hour;
  write_history(first, 3000);
  commit({group}, topic, {{0, 40}});
  delete_records(topic, 0, 1800);
  Exporter exporter = watch();

  expect_age_of(first + (30 * minute), exporter);

  const Scrape scrape = exporter.wait_for("kafka_topic_retention_seconds", {}, 7200);
  EXPECT_EQ(value(scrape, "kafka_consumergroup_lost_records"), 1760);
  EXPECT_THAT(value(scrape, "kafka_consumergroup_retention_margin_seconds"),
              Optional(DoubleNear(7200 - value(scrape, lag_seconds).value(), 0.01)));
}

TEST_F(TimeLag, IsFoundWithTheRequestsOfKafka28) {
  const Millis first = wall_millis() - day;
  write_history(first, 5000);
  commit({group}, topic, {{0, 4321}});
  const Detour detour(limit_versions({{ApiKey::list_offsets, 6}}));
  Exporter exporter(flags() + Arguments{Detour::server_flag()});
  expect_age_of(first + 4'321'000, exporter);
}

TEST_F(TimeLag, IsUnboundedWithoutABudget) {
  write_history(wall_millis() - day, 100);
  commit({group}, topic, {{0, 50}});

  const Scrape scrape = watch({"--lag.max-lookups=0"}).after_cycles();

  EXPECT_EQ(value(scrape, "kafka_consumer_lag"), 50);
  EXPECT_THAT(value(scrape, lag_seconds), Optional(Lt(3600)));
  EXPECT_EQ(value(scrape, uncertainty), infinity);
  EXPECT_EQ(scrape.value("tidemark_lag_lookups_total"), 0);
}

TEST_F(TimeLag, LookUpsThatHangDoNotHoldBackOffsets) {
  const Millis first = wall_millis() - day;
  write_history(first, 100);
  commit({group}, topic, {{0, 0}});
  std::atomic<bool> is_hanging = true;
  // Of all replies, only a look-up's holds a record's timestamp.
  const Detour detour([&, stamp = wire::Writer().int64(first).take()](ApiKey, std::string& body) {
    if (body.find(stamp) != std::string::npos) std::ignore = eventually([&] { return !is_hanging; });
  });
  Exporter exporter(flags() + Arguments{Detour::server_flag(), "--collect.timeout=1h"});
  exporter.wait_for("kafka_consumer_lag", of(group, topic), 100);

  produce(topic, 0, 5);

  const Scrape scrape = exporter.wait_for("kafka_consumer_lag", of(group, topic), 105);
  EXPECT_EQ(value(scrape, uncertainty), infinity);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 3);
  is_hanging = false;
  expect_age_of(first, exporter);
}

TEST_F(TimeLag, ACommitOnATransactionsMarkerIsAmbiguousAndNeitherLateNorStalled) {
  Transaction transaction(topic);
  transaction.write(10, wall_millis());
  transaction.commit();
  commit({group}, topic, {{0, 10}});
  const Arguments own_allowance{kafka().server_flag(), "--topic.filter=" + topic};
  Exporter exporter(own_allowance);
  exporter.wait_for("kafka_consumer_lag", of(group, topic), 1);

  const Scrape scrape = exporter.after_cycles(3);

  EXPECT_EQ(value(scrape, "kafka_consumergroup_ambiguous_partitions"), 1);
  EXPECT_EQ(value(scrape, lag_seconds), 0);
  EXPECT_EQ(value(scrape, stalled), 0);
  EXPECT_THAT(value(scrape, uncertainty), Optional(Gt(0)));

  TempDir dir;
  const std::string file =
      dir.write("tidemark.toml", "[[topics]]\nmarker_allowance = 0\nname = '" + topic + "'");
  const Scrape strict = Exporter(own_allowance + Arguments{"--config.file=" + file}).after_cycles(3);
  EXPECT_EQ(value(strict, "kafka_consumergroup_ambiguous_partitions"), 0);
  EXPECT_THAT(value(strict, stalled), Optional(Gt(0)));
}

TEST_F(TimeLag, AnOpenTransactionIsCountedAndHangsNothing) {
  const Millis first = wall_millis() - hour;
  write_history(first, 200);
  Transaction transaction(topic);
  transaction.write(1463, first + (30 * minute));
  commit({group}, topic, {{0, 200}});
  for (const std::string source : {"native", "librdkafka"}) {
    Exporter exporter = watch({"--collect.source=" + source});

    const Scrape scrape = exporter.wait_for("kafka_topic_open_transaction_records", {}, 1463);

    EXPECT_EQ(value(scrape, "kafka_consumer_lag"), 1463);
    expect_age_of(first + (30 * minute), exporter);
  }
  transaction.commit();
  watch().wait_for("kafka_topic_open_transaction_records", {}, 0);
}

}  // namespace
}  // namespace tidemark::test
