#include "broker/backoff.hpp"

#include <gtest/gtest.h>

#include <set>

namespace tidemark::broker {
namespace {

using std::chrono::milliseconds;

TEST(Backoff, DoublesUpToItsLimitAndNoTwoClientsKeepStep) {
  std::set<model::Duration> last_pauses;
  for (int client = 0; client < 100; ++client) {
    Backoff backoff(milliseconds(5000));
    for (const int ceiling : {250, 500, 1000, 2000, 4000, 5000, 5000}) {
      const model::Duration pause = backoff.next();
      ASSERT_GE(pause, milliseconds(ceiling / 2));
      ASSERT_LE(pause, milliseconds(ceiling));
    }
    last_pauses.insert(backoff.next());
    backoff.reset();
    ASSERT_LE(backoff.next(), milliseconds(250));
  }
  EXPECT_GT(*last_pauses.rbegin() - *last_pauses.begin(), milliseconds(1000));
}

}  // namespace
}  // namespace tidemark::broker
