// The search for the time at which an offset was written.
//
// A look-up by time returns the first record stamped at or after that time, so it brackets the log's running
// maximum timestamp. Each cycle's end offsets bracket a record's arrival, and overrule a timestamp that lies
// outside them.
#pragma once

#include <algorithm>
#include <optional>

#include "model/timeline.hpp"

namespace tidemark::model {

// One instant on both clocks. Arrivals are kept on the steady one, and every result is on the wall's.
struct Moment {
  Millis steady = 0;
  Millis wall = 0;
};

struct Probe {
  enum class Kind : std::uint8_t { by_time, max_timestamp, local_start };

  Kind kind{};
  Millis time = 0;
  // The high watermark when it was asked.
  Offset end = 0;
  // Set if nothing is known below the target, and a record is known to be stamped at `time` or later.
  bool is_below_a_record = false;

  // How the search stands, so that the next probe can tell whether this one helped.
  struct Course {
    Offset target = -1;
    double spread = 0;
    int misses = 0;
    // Set if the probe took the bracket's records for a burst at its start. The next record should be far
    // later.
    std::optional<Millis> burst_should_end_by;
    bool has_outlasted_a_burst = false;
  };
  Course course;
};

// Negative for none, as in Kafka's reply.
struct Finding {
  Offset offset = -1;
  Millis stamp = -1;
};

// All that is known of one partition's times. Every group that reads the partition shares it.
struct LogTimes {
  Timeline arrivals;
  Timeline stamps;
  Offset start = 0;
  Offset end = 0;

  // A look-up that finds nothing proves nothing. These only keep the search from repeating it.
  Millis blank_up_to = unknown_past;
  Millis blank_from = unknown_future;
  bool has_asked_max_timestamp = false;
  Probe::Course course;

  // The first offset that is not in tiered storage alone, and when that was told.
  Offset local_start = 0;
  Millis local_start_at = unknown_past;
};

// What decides how a partition may be searched.
struct LogTraits {
  bool compacted = false;
  bool tells_max_timestamp = true;
  bool must_stay_local = false;
  // Records younger than this are still on the broker's own disk.
  std::optional<Millis> local_retention;
};

struct TimeSpan {
  Millis earliest = unknown_past;
  Millis latest = unknown_future;
};

// How closely an age is sought: 1%, or 100 ms.
inline Millis precision_at(Millis age) { return std::max<Millis>(age / 100, 100); }

// The end was read between `asked` and `answered`, on the steady clock.
void note_edges(LogTimes& times, Offset start, Offset end, Millis asked, Millis answered);

// Holds the running maximum timestamp at `offset`, or else that record's arrival.
TimeSpan written_at(const LogTimes& times, const LogTraits& traits, Offset offset, Moment now);

// None when `written_at` is precise, or no look-up can improve it. It is enough to learn that the offset is
// from `harmless_from` or later.
std::optional<Probe> next_probe(const LogTimes& times, const LogTraits& traits, Offset offset, Moment now,
                                Millis harmless_from = unknown_future);

void learn(LogTimes& times, const Probe& probe, Finding finding, Moment now);

}  // namespace tidemark::model
