// A broker can tell any 64-bit offset, so a sum over partitions may not fit.
#include <gtest/gtest.h>

#include "model/lag.hpp"
#include "model/topic_health.hpp"
#include "support/observations.hpp"

namespace tidemark::model {
namespace {

// The first partition ends at INT64_MAX - 1, and the group's commits are at 0.
Snapshot with_second_end(Offset end, bool are_logs_empty = false) {
  Observation observation = test::orders({}, {INT64_MAX - 1, end}, {{0, 0}, {1, 0}});
  for (Partition& partition : observation.layout.partitions) {
    partition.last_stable = 0;
    if (are_logs_empty) partition.log_start = partition.high_watermark;
  }
  History history;
  return advance(history, observation, {}, {});
}

TEST(Sums, ABacklogThatDoesNotFitIsUnknown) {
  const auto backlog_of = [](const Snapshot& snapshot) {
    return backlog(snapshot, snapshot.subscriptions.at(0));
  };
  EXPECT_EQ(backlog_of(with_second_end(1)), INT64_MAX);
  EXPECT_EQ(backlog_of(with_second_end(2)), std::nullopt);
}

TEST(Sums, LostRecordsThatDoNotFitAreUnknown) {
  EXPECT_EQ(with_second_end(1, true).subscriptions.at(0).lost_records, INT64_MAX);
  EXPECT_EQ(with_second_end(2, true).subscriptions.at(0).lost_records, std::nullopt);
}

TEST(Sums, OpenTransactionsThatDoNotFitAreUnknown) {
  EXPECT_EQ(open_transaction_records(with_second_end(1).layout.partitions), INT64_MAX);
  EXPECT_EQ(open_transaction_records(with_second_end(2).layout.partitions), std::nullopt);
}

}  // namespace
}  // namespace tidemark::model
