#include "model/search.hpp"

#include <algorithm>
#include <cmath>

namespace tidemark::model {
namespace {

// A producer stamps a record before it sends it, so a true timestamp may be this much before the arrival.
constexpr Millis delivery_allowance = 500;
constexpr Millis local_start_lifetime = 60'000;
constexpr int misses_before_bisecting = 2;

// The closest that is known on each side of an offset, on the wall clock.
struct Bracket {
  Mark low;
  Mark high;

  [[nodiscard]] TimeSpan span() const { return {low.from, high.before}; }
};

Millis width(TimeSpan span) { return span.latest - span.earliest; }

bool is_precise(TimeSpan span, Moment now) { return width(span) <= precision_at(now.wall - span.latest); }

Bracket stamp_bracket(const LogTimes& times, Offset offset) {
  return {times.stamps.at_or_below(offset), times.stamps.above(offset)};
}

Bracket arrival_bracket(const LogTimes& times, Offset offset, Moment now) {
  Bracket bracket{times.arrivals.at_or_below(offset), times.arrivals.above(offset)};
  if (bracket.low.from != unknown_past) bracket.low.from += now.wall - now.steady;
  if (bracket.high.before != unknown_future) bracket.high.before += now.wall - now.steady;
  return bracket;
}

// A look-up reads tiered storage if a record there is stamped at or after its time.
Millis first_local_time(const LogTimes& times, const LogTraits& traits, Moment now) {
  if (!traits.must_stay_local || times.local_start <= times.start) return 0;
  const Millis past_remote_records = times.stamps.above(times.local_start - 1).before + 1;
  return std::min(past_remote_records,
                  traits.local_retention ? now.wall - *traits.local_retention : unknown_future);
}

// Guides the next probe, and proves nothing.
Bracket best_guess(const LogTimes& times, const Bracket& stamp, const Bracket& arrival) {
  Bracket guess = stamp;
  if (times.blank_from <= guess.high.before) guess.high = {times.end, times.blank_from - 1};
  if (arrival.high.before < guess.high.before) guess.high = {arrival.high.offset, arrival.high.before};
  if (arrival.low.from > guess.low.from && arrival.low.from < guess.high.before) guess.low = arrival.low;
  return guess;
}

// Precision is relative, so young ages need finer steps. The middle of the square roots allows for that,
// without the geometric mean's many probes among the last few minutes.
Millis middle(TimeSpan span, Moment now) {
  constexpr Millis flat_below = 10'000;
  const auto root = [&](Millis time) {
    return std::sqrt(static_cast<double>(std::max<Millis>(now.wall - time, 0) + flat_below));
  };
  return now.wall + flat_below - std::llround(std::pow((root(span.earliest) + root(span.latest)) / 2, 2));
}

// The latest time that makes a precise bracket with `earliest`. Precision goes by the younger side's age.
Millis just_after(Millis earliest, Moment now) {
  return earliest + (precision_at(now.wall - earliest) * 99 / 100);
}

// A long silence follows the bracket and probably began inside it, so its records are a burst at its start.
bool is_burst_then_silence(const Bracket& guess) {
  return guess.high.from != unknown_past && guess.high.from - guess.high.before > width(guess.span()) / 2;
}

Millis interpolate(const Bracket& guess, Offset offset, Moment now, Millis harmless_from) {
  const TimeSpan span = guess.span();
  const double step =
      static_cast<double>(width(span)) / (static_cast<double>(guess.high.offset - guess.low.offset) + 1);
  // Just before the record, since the answer is the next one.
  const Millis time =
      span.earliest + std::llround(step * (static_cast<double>(offset - guess.low.offset) + 0.5));
  if (time >= harmless_from && harmless_from > span.earliest) return harmless_from;
  // Near one side, overshoot to close the bracket from the other.
  return std::max(std::min(time, span.latest - precision_at(now.wall - span.latest)),
                  just_after(span.earliest, now));
}

void aim_inside(Probe& probe, const Bracket& guess, Offset offset, Moment now, Millis harmless_from) {
  if (is_burst_then_silence(guess) && !probe.course.has_outlasted_a_burst) {
    probe.time = just_after(guess.low.from, now);
    probe.course.burst_should_end_by = probe.time + ((probe.time - guess.low.from) / 4);
  } else if (probe.course.misses >= misses_before_bisecting) {
    probe.time = middle(guess.span(), now);
  } else {
    probe.time = interpolate(guess, offset, now, harmless_from);
  }
}

// A probe has helped if it halved the bracket, or the distance in offsets to its nearer side. Misses
// are forgiven only for a great leap, which shows that the search has come to an even stretch of the log.
Probe::Course course_of(const LogTimes& times, const Bracket& guess, Offset offset) {
  const Offset distance = std::min(offset - guess.low.offset + 1, guess.high.offset - offset);
  const double spread = static_cast<double>(width(guess.span())) * static_cast<double>(distance);
  const Probe::Course& last = times.course;
  if (last.target != offset) return {offset, spread};
  const int misses = spread < last.spread / 100 ? 0 : last.misses + (spread > last.spread / 2 ? 1 : 0);
  return {offset, spread, misses, std::nullopt,
          last.has_outlasted_a_burst || guess.low.from < last.burst_should_end_by};
}

}  // namespace

void note_edges(LogTimes& times, Offset start, Offset end, Millis asked, Millis answered) {
  // The log was truncated, and its offsets will be used again.
  if (end < times.end) times = {};
  if (start > times.start) {
    // The running maximum starts again.
    times.stamps.forget_up_to(start);
    times.blank_up_to = unknown_past;
  }
  if (start != times.start || end != times.end) {
    times.blank_from = unknown_future;
    times.has_asked_max_timestamp = false;
  }
  times.start = start;
  times.end = end;
  times.arrivals.add({end, answered, asked});
}

TimeSpan written_at(const LogTimes& times, const LogTraits& traits, Offset offset, Moment now) {
  const TimeSpan arrival = arrival_bracket(times, offset, now).span();
  const Bracket bracket = stamp_bracket(times, offset);
  TimeSpan stamp = bracket.span();
  // The offset may have been compacted away, and then the next record is the oldest unread one.
  if (traits.compacted) stamp.latest = std::max(stamp.latest, bracket.high.from);
  if (stamp.latest > arrival.latest || stamp.latest < arrival.earliest - delivery_allowance) return arrival;
  stamp.latest = std::max(stamp.latest, arrival.earliest);
  const bool may_be_overruled = stamp.earliest < arrival.earliest - delivery_allowance;
  return (may_be_overruled || is_precise(arrival, now)) && width(arrival) < width(stamp) ? arrival : stamp;
}

std::optional<Probe> next_probe(const LogTimes& times, const LogTraits& traits, Offset offset, Moment now,
                                Millis harmless_from) {
  if (is_precise(written_at(times, traits, offset, now), now)) return std::nullopt;
  const Bracket stamp = stamp_bracket(times, offset);
  const Bracket arrival = arrival_bracket(times, offset, now);
  const bool is_overruled =
      stamp.low.from > arrival.high.before || stamp.high.before < arrival.low.from - delivery_allowance;
  const bool is_stamp_precise = stamp.high.before <= arrival.high.before && is_precise(stamp.span(), now);
  if (is_overruled || (is_stamp_precise && !traits.compacted)) return std::nullopt;

  // What has arrived within that time is as surely local as an answer of that age would make it.
  const bool is_fresh = now.wall - arrival.low.from < local_start_lifetime;
  if (traits.must_stay_local && !is_fresh && now.steady - times.local_start_at > local_start_lifetime)
    return Probe{Probe::Kind::local_start, 0, times.end};
  const Millis local_from = is_fresh ? 0 : first_local_time(times, traits, now);
  const Bracket guess = best_guess(times, stamp, arrival);
  const Probe::Course course = course_of(times, guess, offset);
  const bool is_bisecting = course.misses >= misses_before_bisecting;
  const bool is_bounded_below = stamp.low.from != unknown_past;
  // The last record may be much older than the exporter's first sight of it, which would mislead the guess.
  const bool is_near_an_unseen_end = is_bounded_below && arrival.low.from == unknown_past &&
                                     times.end - offset < (times.end - times.start) / 5;
  const bool needs_a_ceiling =
      times.blank_from != unknown_future || local_from >= unknown_future ||
      ((is_bisecting || is_near_an_unseen_end) && stamp.high.before == unknown_future);
  if (needs_a_ceiling && traits.tells_max_timestamp && !times.has_asked_max_timestamp)
    return Probe{Probe::Kind::max_timestamp, 0, times.end};

  const TimeSpan useful{std::max({is_bounded_below ? stamp.low.from + 1 : times.blank_up_to + 1,
                                  arrival.low.from - delivery_allowance, local_from, Millis{0}}),
                        std::min({stamp.high.before, arrival.high.before + 1, times.blank_from - 1})};
  if (width(useful) < 0) return std::nullopt;

  Probe probe{.kind = Probe::Kind::by_time,
              .end = times.end,
              .is_below_a_record = !is_bounded_below && stamp.high.before != unknown_future,
              .course = course};
  if (is_stamp_precise || (guess.low.from == unknown_past && times.blank_up_to != unknown_past)) {
    // What is sought now is a record that compaction or deletion has left, and only a narrow time may find
    // it.
    probe.time = middle(useful, now);
  } else if (guess.low.from == unknown_past || guess.low.offset == offset) {
    // Its answer is the first record that is left.
    probe.time = guess.low.from;
  } else if (is_precise(guess.span(), now)) {
    // A side of the guess remains to be proved.
    probe.time = stamp.high.before > arrival.high.before ? useful.latest : useful.earliest;
  } else {
    aim_inside(probe, guess, offset, now, harmless_from);
  }
  if (times.blank_from - 1 == useful.latest && is_precise(useful, now)) return std::nullopt;
  probe.time = std::clamp(probe.time, useful.earliest, useful.latest);
  return probe;
}

void learn(LogTimes& times, const Probe& probe, Finding finding, Moment now) {
  if (probe.end > times.end) return;
  const bool is_current = probe.end == times.end;
  const bool has_record = finding.offset >= 0 && finding.stamp >= 0 && finding.offset < unknown_future;
  const Millis stamp = std::min(finding.stamp, unknown_future - 1);
  switch (probe.kind) {
    case Probe::Kind::local_start:
      times.local_start = finding.offset >= 0 ? finding.offset : probe.end;
      times.local_start_at = now.steady;
      break;
    case Probe::Kind::max_timestamp:
      times.has_asked_max_timestamp = is_current;
      if (!has_record) break;
      // Its offset is not used, which some versions get wrong inside a batch.
      times.stamps.add({.offset = probe.end, .before = stamp});
      if (times.blank_from <= stamp) times.blank_up_to = std::max(times.blank_up_to, times.blank_from);
      times.blank_from = unknown_future;
      break;
    case Probe::Kind::by_time:
      times.course = probe.course;
      if (has_record && stamp >= probe.time) {
        times.stamps.add({finding.offset, probe.time - 1, stamp});
        times.stamps.add({finding.offset + 1, stamp, stamp});
      } else if (probe.is_below_a_record) {
        // Kafka looks in one segment only, and finds nothing if DeleteRecords has removed its match.
        times.blank_up_to = std::max(times.blank_up_to, probe.time);
      } else if (is_current) {
        times.blank_from = std::min(times.blank_from, probe.time);
      }
      break;
  }
}

}  // namespace tidemark::model
