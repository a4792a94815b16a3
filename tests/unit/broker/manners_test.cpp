#include "broker/manners.hpp"

#include <gtest/gtest.h>

#include "wire/list_groups.hpp"

namespace tidemark::broker {
namespace {

using namespace std::chrono_literals;

constexpr model::Instant start{1h};

class Politeness : public testing::Test {
 protected:
  void throttle(std::int32_t millis) {
    manners.note_throttle({.frame = wire::Writer().int32(millis).take()}, start);
  }
  [[nodiscard]] std::string refusal_after(model::Duration time) const {
    const auto version = manners.choose_version(wire::list_groups_request(),
                                                {{model::ApiKey::list_groups, {0, 5}}}, start + time);
    return version ? "" : version.failure().error;
  }

  Manners manners{{.timeout = 10s, .longest_backoff = 5s}};
};

TEST_F(Politeness, AShortThrottleIsWaitedOutAndALongOneCostsTheRequest) {
  throttle(-1);
  EXPECT_EQ(manners.pause(start), 0s);
  throttle(25'000);
  EXPECT_EQ(manners.pause(start), 0s);
  EXPECT_EQ(refusal_after(0s), "THROTTLED");
  EXPECT_EQ(manners.pause(start + 16s), 9s);
  EXPECT_EQ(refusal_after(25s), "");
  throttle(std::numeric_limits<std::int32_t>::max());
  EXPECT_EQ(refusal_after(5min), "");
}

TEST_F(Politeness, AnAvoidedRequestIsTriedAgainAfterAFewCycles) {
  manners.avoid(model::ApiKey::list_groups, start);
  EXPECT_EQ(refusal_after(29s), "UNSUPPORTED_VERSION");
  EXPECT_EQ(refusal_after(30s), "");
}

TEST_F(Politeness, OneThatWasAnsweredBeforeIsTriedAgainAfterOne) {
  manners.note_answer(model::ApiKey::list_groups);
  manners.avoid(model::ApiKey::list_groups, start);
  EXPECT_EQ(refusal_after(4s), "UNSUPPORTED_VERSION");
  EXPECT_EQ(refusal_after(5s), "");
}

}  // namespace
}  // namespace tidemark::broker
