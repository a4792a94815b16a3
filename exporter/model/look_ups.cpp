#include "model/look_ups.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

// From then on a claim goes first in each cycle's last round, ahead of declared groups too.
constexpr std::uint32_t overdue_after_cycles = 3;

// Why an age is worth a look-up, the most pressing first.
enum class Reason : std::uint8_t { may_exceed_tolerance, may_be_the_greatest, is_exported };

struct OpenClaim {
  const Claim* claim = nullptr;
  bool was_served = false;
  bool is_settled = false;
};

class Search {
 public:
  Search(std::span<const Claim> claims, std::span<const SearchedLog> logs, const LookUpService& service,
         Moment now)
      : logs_(logs), service_(service), now_(now), is_taken_(logs.size()) {
    for (const Claim& claim : claims) open_.push_back({&claim});
    std::ranges::sort(open_, {}, [](const OpenClaim& open) {
      return std::pair(-std::int64_t{*open.claim->cycles_waited}, open.claim);
    });
  }

  void run(Budget budget) {
    ask();
    while (budget.rounds > 0 && budget.look_ups > 0) {
      // An even share, so that some searches finish instead of all of them starting.
      room_ = ((budget.look_ups - 1) / budget.rounds) + 1;
      plan_round(budget.rounds == 1 || room_ == budget.look_ups);
      if (round_.empty() && !service_.await_latecomer()) break;
      budget.rounds -= round_.empty() ? 0 : 1;
      budget.look_ups -= round_.size();
      ask();
    }
    while (service_.await_latecomer()) ask();
    for (const OpenClaim& open : open_)
      *open.claim->cycles_waited = open.was_served || open.is_settled ? 0 : *open.claim->cycles_waited + 1;
  }

 private:
  void plan_round(bool is_last) {
    if (is_last) serve_all([](const Claim& claim) { return *claim.cycles_waited >= overdue_after_cycles; });
    serve_all([](const Claim& claim) { return claim.is_declared; });
    serve_all([](const Claim& claim) { return !claim.is_declared; });
  }

  template <class Predicate>
  void serve_all(Predicate is_due) {
    using enum Reason;
    for (const Reason reason : {may_exceed_tolerance, may_be_the_greatest, is_exported}) {
      for (OpenClaim& open : open_) {
        if (round_.size() == room_) return;
        if (!open.is_settled && is_due(*open.claim)) serve(open, reason);
      }
    }
  }

  void serve(OpenClaim& open, Reason reason) {
    const Claim& claim = *open.claim;
    if (reason == Reason::may_exceed_tolerance && !claim.tolerance) return;
    if (reason == Reason::is_exported && !claim.needs_each_partition) return;
    ages_.clear();
    for (const Unread& unread : claim.partitions)
      ages_.push_back(age_of(unread, logs_[unread.partition], now_));
    const Millis greatest = std::ranges::max(ages_, {}, &Age::least).least;
    const Millis harmless_age = reason == Reason::may_be_the_greatest ? greatest + precision_at(greatest) : 0;

    bool needs_more = false;
    for (std::size_t i = 0; i < ages_.size(); ++i) {
      const Age age = ages_[i];
      if (age.most <= harmless_age) continue;
      if (reason == Reason::may_exceed_tolerance &&
          (age.least > claim.tolerance || age.most <= claim.tolerance))
        continue;
      const Index partition = claim.partitions[i].partition;
      const auto probe = probe_for(claim.partitions[i], age, age.least == greatest ? 0 : harmless_age);
      needs_more |= probe.has_value();
      if (!probe || is_taken_[partition] || round_.size() == room_ || !service_.can_ask(partition)) continue;
      round_.push_back({partition, *probe});
      is_taken_[partition] = open.was_served = true;
    }
    const Reason last = claim.needs_each_partition ? Reason::is_exported : Reason::may_be_the_greatest;
    if (reason == last && !needs_more) open.is_settled = true;
  }

  [[nodiscard]] std::optional<Probe> probe_for(const Unread& unread, Age age, Millis harmless_age) const {
    if (age.most - age.least <= precision_at(age.least)) return std::nullopt;
    const auto& [times, traits] = logs_[unread.partition];
    const Millis harmless_from = harmless_age > 0 ? now_.wall - harmless_age : unknown_future;
    if (unread.oldest_record != unread.oldest && unread.oldest_record < times->end) {
      if (const auto probe = next_probe(*times, traits, unread.oldest_record, now_, harmless_from))
        return probe;
    }
    return next_probe(*times, traits, unread.oldest, now_, harmless_from);
  }

  // A partition whose look-up has failed stays taken, and so rests until the next cycle.
  void ask() {
    std::ranges::sort(round_, {}, &LookUp::partition);
    for (const LookUp& ended : service_.ask(round_)) {
      LogTimes* times = logs_[ended.partition].times;
      if (times == nullptr) continue;
      learn(*times, ended.probe, ended.finding, now_);
      is_taken_[ended.partition] = false;
    }
    round_.clear();
  }

  std::span<const SearchedLog> logs_;
  const LookUpService& service_;
  Moment now_;
  // Those that have waited longest come first.
  std::vector<OpenClaim> open_;
  std::vector<bool> is_taken_;
  std::vector<LookUp> round_;
  std::size_t room_ = 0;
  std::vector<Age> ages_;
};

}  // namespace

Age age_of(const Unread& unread, const SearchedLog& log, Moment now) {
  TimeSpan span = written_at(*log.times, log.traits, unread.oldest, now);
  if (unread.oldest_record >= log.times->end) {
    span.latest = now.wall;
  } else if (unread.oldest_record != unread.oldest) {
    const TimeSpan record = written_at(*log.times, log.traits, unread.oldest_record, now);
    span = {std::min(span.earliest, record.earliest), std::max(span.latest, record.latest)};
  }
  return {std::max<Millis>(now.wall - span.latest, 0), std::max<Millis>(now.wall - span.earliest, 0)};
}

void search(std::span<const Claim> claims, std::span<const SearchedLog> logs, const LookUpService& service,
            Budget budget, Moment now) {
  Search(claims, logs, service, now).run(budget);
}

}  // namespace tidemark::model
