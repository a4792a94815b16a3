// On documents that librdkafka really wrote.
#include "clients/statistics.hpp"

#include <gmock/gmock.h>

#include "clients/ledger.hpp"
#include "support/files.hpp"

namespace tidemark::clients {
namespace {

using namespace std::chrono_literals;
using model::Measure;
using testing::HasSubstr;

auto refusal(const std::string& part) { return testing::ThrowsMessage<Malformed>(HasSubstr(part)); }

class Captures : public testing::TestWithParam<std::string> {
 protected:
  static std::string document(const std::string& name) {
    return test::captured_statistics(GetParam() + "-" + name);
  }

  model::Totals take(const std::string& text, const std::string& instance = "") {
    ledger_.add(std::vector{parse_statistics(text, {"shop", "billing", instance})}, now_ += 1s);
    return ledger_.totals(now_);
  }

  static std::optional<double> total(const model::Totals& totals, Measure measure) {
    const auto found =
        std::ranges::find(totals.counters, measure, [](const auto& entry) { return entry.first.measure; });
    return found == totals.counters.end() ? std::nullopt : std::optional(found->second.total);
  }

 private:
  Ledger ledger_{{}, {}};
  model::Instant now_{1h};
};

INSTANTIATE_TEST_SUITE_P(Librdkafka, Captures, testing::Values("2.0.2", "2.14.1"));

TEST_P(Captures, AProducerHasItsRecordsAndNoFailureCount) {
  const model::Totals totals = take(document("producer"));
  EXPECT_EQ(total(totals, Measure::sent), 3000);
  EXPECT_EQ(total(totals, Measure::failed), std::nullopt);
  EXPECT_EQ(total(totals, Measure::consumed), std::nullopt);
}

TEST_P(Captures, LatencyComesOnlyFromBrokersThatWereProducedTo) {
  const bool is_old = GetParam() == "2.0.2";
  const model::Totals totals = take(document("producer-failed"));
  EXPECT_EQ(total(totals, Measure::requests), 1);
  EXPECT_THAT(total(totals, Measure::request_seconds),
              testing::Optional(testing::DoubleEq(is_old ? 226e-6 / 3 : 349e-6 / 4)));
}

TEST_P(Captures, AnIdleIntervalAddsNothing) {
  const model::Totals before = take(document("producer"));
  const model::Totals after = take(document("producer-idle"));
  for (const Measure measure : {Measure::sent, Measure::requests, Measure::request_seconds})
    EXPECT_EQ(total(after, measure), total(before, measure));
}

TEST_P(Captures, ACounterThatGoesBackDoesNotFall) {
  take(document("producer-failed"));
  EXPECT_EQ(total(take(document("producer-counter-went-back")), Measure::sent), 100);
}

TEST_P(Captures, AConsumerHasLagOnlyWhereItHasACommitAndNoLatency) {
  const model::Totals totals = take(document("consumer"));
  EXPECT_EQ(total(totals, Measure::consumed), 3000);
  EXPECT_EQ(total(totals, Measure::commits), std::nullopt);
  EXPECT_EQ(total(totals, Measure::requests), std::nullopt);
  ASSERT_EQ(totals.lag.size(), 1);
  EXPECT_EQ(totals.lag.at({{"", "billing", "orders"}, 2}), 899);
}

TEST_P(Captures, ARevokedPartitionHasNoLag) {
  std::string revoked = document("consumer");
  for (std::size_t at = revoked.find("\"active\""); at != std::string::npos; at = revoked.find("\"active\""))
    revoked.replace(at, 8, "\"stopped\"");
  take(document("consumer"));
  EXPECT_TRUE(take(revoked).lag.empty());
}

TEST_P(Captures, TheConsumerThatReportedLastOwnsAPartition) {
  take(document("consumer"), "killed");
  const model::Totals totals = take(document("consumer-idle"), "successor");
  EXPECT_EQ(totals.lag.at({{"", "billing", "orders"}, 2}), 0);
}

TEST_P(Captures, UnescapedQuotesAreRefusedWithTheReason) {
  for (const char* name : {"bad-client-id", "bad-topic"}) {
    EXPECT_THAT([&] { parse_statistics(document(name), {}); }, refusal("does not escape quotes"));
  }
}

TEST(Statistics, OtherJsonIsRefused) {
  for (const char* other : {"{}", "[]", "7", R"({"name":"a","type":"other","ts":1,"age":1})"}) {
    EXPECT_THAT([&] { parse_statistics(other, {}); }, refusal("not librdkafka's statistics"));
  }
  EXPECT_THAT([] { parse_statistics(R"({"ts":"now"})", {}); }, refusal("\"ts\" has the wrong type"));
  EXPECT_THAT([] { parse_statistics(std::string(17, '['), {}); }, refusal("nested"));
}

TEST(Statistics, AMisspeltParameterIsRefused) {
  EXPECT_EQ(parse_sender("Group=a%2Fb+c&&application=").group, "a/b c");
  EXPECT_THAT([] { parse_sender("app=shop"); }, refusal("unknown parameter \"app\""));
  EXPECT_THAT([] { parse_sender("group=100%"); }, refusal("two hex digits"));
}

}  // namespace
}  // namespace tidemark::clients
