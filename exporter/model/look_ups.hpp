// Spends a cycle's budget of look-ups on the searches that can change an exported value.
#pragma once

#include <functional>

#include "model/search.hpp"

namespace tidemark::model {

struct LookUp {
  // Indexes Layout::partitions.
  Index partition = 0;
  Probe probe;
  Finding finding;
};

// The brokers, as the search sees them.
struct LookUpService {
  // One round, with each partition at most once and in ascending order. Returns those that were answered,
  // which can leave some out and include some of an earlier round.
  std::function<std::vector<LookUp>(std::span<const LookUp>)> ask;
  // False while the partition's leader is still busy with a round.
  std::function<bool(Index partition)> can_ask;
  // Waits for a broker that is late with one of this cycle's rounds. False if none is, or time is up.
  std::function<bool()> await_latecomer = [] { return false; };
  bool tells_max_timestamp = false;
  bool tells_local_start = false;
};

struct Budget {
  std::size_t rounds = 5;
  std::size_t look_ups = 2000;
};

struct SearchedLog {
  LogTimes* times = nullptr;
  LogTraits traits;
};

// A group's unread offsets on one partition.
struct Unread {
  Index partition = 0;
  Offset oldest = 0;
  // The oldest that cannot be a transaction marker; the log's end if there is none.
  Offset oldest_record = 0;
};

// `most` is huge where nothing bounds it.
struct Age {
  Millis least = 0;
  Millis most = 0;

  [[nodiscard]] bool is_bounded() const { return most < unknown_future / 2; }
};

Age age_of(const Unread& unread, const SearchedLog& log, Moment now);

// A group's unread offsets on one topic, and what is exported of their ages.
struct Claim {
  std::span<const Unread> partitions;
  bool is_declared = false;
  // Otherwise only the greatest age matters.
  bool needs_each_partition = false;
  std::optional<Millis> tolerance;
  // Cycles in a row in which it needed a look-up and got none. The search keeps it up to date.
  std::uint32_t* cycles_waited = nullptr;
};

// `logs` stand beside Layout::partitions.
void search(std::span<const Claim> claims, std::span<const SearchedLog> logs, const LookUpService& service,
            Budget budget, Moment now);

}  // namespace tidemark::model
