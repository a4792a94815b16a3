#include "model/window.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;
using testing::DoubleNear;
using testing::Optional;

constexpr Instant origin{1h};

TEST(Window, HasNoRateFromOneSample) {
  Window window;
  window.add(origin, 1000, 60s);
  EXPECT_EQ(window.rate(60s), std::nullopt);
}

TEST(Window, CoversWhatItHasSeenUntilItIsFull) {
  Window window;
  window.add(origin, 0, 60s);
  window.add(origin + 10s, 50, 60s);
  EXPECT_EQ(window.rate(60s), 5);
}

TEST(Window, TakesOnlyTheShareOfAStepThatIsInside) {
  Window window;
  window.add(origin, 0, 60s);
  window.add(origin + 40s, 4000, 60s);
  window.add(origin + 70s, 0, 60s);
  EXPECT_EQ(window.rate(60s), 3000.0 / 60);
}

TEST(Window, GivesASteadyRateHoweverItIsSampled) {
  std::mt19937 random(1);
  Window window;
  Instant now = origin;
  window.add(now, 0, 60s);
  for (int i = 0; i < 2000; ++i) {
    const Duration step = std::chrono::milliseconds(1 + (random() % (i % 2 == 0 ? 100 : 9000)));
    window.add(now += step, 123 * in_seconds(step), 60s);
    ASSERT_THAT(window.rate(60s), Optional(DoubleNear(123, 1e-6)));
  }
}

}  // namespace
}  // namespace tidemark::model
