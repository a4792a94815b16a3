// Lag in seconds: each cycle's offsets and look-ups go into the partitions' timelines, and ages come out.
#include <algorithm>

#include "model/lag.hpp"
#include "model/step.hpp"

namespace tidemark::model {
namespace {

using std::chrono::milliseconds;

// Marks that a timeline keeps for offsets that nobody is at yet.
constexpr std::size_t spare_marks = 32;
constexpr std::size_t spare_marks_when_caught_up = 3;
// The retention margin is right to within one such part of the retention.
constexpr Millis roughest_margin_in_parts = 20;

template <class Time>
Millis in_millis(Time time) {
  return std::chrono::floor<milliseconds>(time.time_since_epoch()).count();
}

double as_seconds(Millis age) { return static_cast<double>(age) / 1000; }

Age greater_of(Age one, Age other) {
  return {std::max(one.least, other.least), std::max(one.most, other.most)};
}

LogTraits traits_of(const TopicSettings& settings, const Rules& rules, const LookUpService* look_ups) {
  LogTraits traits{.compacted = settings.compacted.value_or(false)};
  if (look_ups == nullptr) return traits;
  traits.tells_max_timestamp = look_ups->tells_max_timestamp;
  // A broker that cannot tell is too old for tiered storage.
  traits.must_stay_local =
      look_ups->tells_local_start && settings.tiered != false && !rules.time_lag.may_read_remote;
  if (settings.local_retention)
    traits.local_retention = std::min(settings.local_retention->count(), unknown_future);
  return traits;
}

class TimeLagStep {
 public:
  explicit TimeLagStep(Step& step)
      : step_(step),
        snapshot_(step.snapshot),
        now_{in_millis(step.observation.commits_at), in_millis(step.observation.commits_at_wall)} {}

  void run(const LookUpService* look_ups) {
    note_offsets(look_ups);
    for (const GroupFacts& group : snapshot_.groups)
      policies_.push_back(step_.rules.policies.of_group(group.name));
    list_unread();
    if (look_ups != nullptr) search(claims(), logs_, *look_ups, step_.rules.time_lag.budget, now_);
    if (step_.rules.needs.has(Need::time_lag_of_each_partition))
      snapshot_.lag_seconds.resize(snapshot_.commits.size());
    for (std::size_t i = 0; i < snapshot_.subscriptions.size(); ++i) measure(i);
    thin_timelines();
  }

 private:
  void note_offsets(const LookUpService* look_ups) {
    const Layout& layout = snapshot_.layout;
    const Millis asked = in_millis(step_.observation.offsets_at);
    const Millis answered = in_millis(step_.observation.offsets_by) + 1;
    logs_.resize(layout.partitions.size());
    for (std::size_t i = 0; i < layout.topics.size(); ++i) {
      const Topic& topic = layout.topics[i];
      const LogTraits traits = traits_of(snapshot_.topics[i].settings, step_.rules, look_ups);
      step_.topics[i]->times.resize(topic.partition_count);
      for (Index number = 0; number < topic.partition_count; ++number) {
        const Partition& partition = layout.partitions[topic.first_partition + number];
        if (!partition.high_watermark) continue;
        LogTimes& times = step_.topics[i]->times[number];
        note_edges(times, partition.log_start.value_or(times.start), *partition.high_watermark, asked,
                   answered);
        logs_[topic.first_partition + number] = {&times, traits};
      }
    }
  }

  void list_unread() {
    for (const Subscription& subscription : snapshot_.subscriptions) {
      first_unread_.push_back(unread_.size());
      for (const Commit& commit : snapshot_.commits_of(subscription)) {
        const Partition& partition = snapshot_.layout.partitions[commit.partition];
        const Offset records = lag(commit.offset, partition).value_or(0);
        if (records == 0) continue;
        const Offset allowance = snapshot_.topics[subscription.topic].marker_allowance;
        unread_.push_back({commit.partition, *partition.high_watermark - records,
                           *oldest_record(commit.offset, partition, allowance)});
      }
    }
    first_unread_.push_back(unread_.size());
  }

  [[nodiscard]] std::span<const Unread> unread_of(std::size_t subscription) const {
    return std::span(unread_).subspan(first_unread_[subscription],
                                      first_unread_[subscription + 1] - first_unread_[subscription]);
  }

  // None unless the group's floor is exported.
  [[nodiscard]] std::optional<Millis> tolerance_of(const Subscription& subscription) const {
    const GroupPolicy* policy = policies_[subscription.group];
    if (policy == nullptr || !policy->max_lag_time || !step_.rules.needs.has(Need::time_lag_floors))
      return std::nullopt;
    return std::chrono::floor<milliseconds>(*policy->max_lag_time).count();
  }

  [[nodiscard]] std::vector<Claim> claims() const {
    std::vector<Claim> claims;
    for (std::size_t i = 0; i < snapshot_.subscriptions.size(); ++i) {
      const Subscription& subscription = snapshot_.subscriptions[i];
      if (unread_of(i).empty() || snapshot_.groups[subscription.group].over_limit) continue;
      const GroupPolicy* policy = policies_[subscription.group];
      const auto tolerance = tolerance_of(subscription);
      claims.push_back(
          {.partitions = unread_of(i),
           .is_declared = policy != nullptr && policy->alert,
           .needs_each_partition = tolerance || step_.rules.needs.has(Need::time_lag_of_each_partition),
           .tolerance = tolerance,
           .cycles_waited = &step_.subscriptions[i]->cycles_without_look_up});
    }
    return claims;
  }

  void measure(std::size_t position) {
    Subscription& subscription = snapshot_.subscriptions[position];
    const Topic& topic = snapshot_.layout.topics[subscription.topic];
    const auto tolerance = tolerance_of(subscription);
    std::vector<Floor>& floors = step_.subscriptions[position]->floors;
    floors.resize(tolerance ? topic.partition_count : 0);

    std::optional<Age> greatest;
    std::optional<Millis> floor = tolerance ? std::optional<Millis>(0) : std::nullopt;
    std::span<const Unread> unread = unread_of(position);
    for (Index i = subscription.first_commit; i < subscription.first_commit + subscription.commit_count;
         ++i) {
      const Commit& commit = snapshot_.commits[i];
      if (!lag(commit.offset, snapshot_.layout.partitions[commit.partition])) continue;
      Age age;
      Age past_markers;
      if (!unread.empty() && unread.front().partition == commit.partition) {
        age = age_of(unread.front(), logs_[commit.partition], now_);
        past_markers = age_past_markers(unread.front());
        unread = unread.subspan(1);
      }
      greatest = greater_of(greatest.value_or(age), age);
      if (!snapshot_.lag_seconds.empty()) snapshot_.lag_seconds[i] = as_seconds(age.least);
      if (!tolerance) continue;
      const bool is_in_doubt =
          age.least <= *tolerance && past_markers.most > *tolerance + precision_at(*tolerance);
      const auto lowest = floors[commit.partition - topic.first_partition].add(
          step_.observation.commits_at, age.least, is_in_doubt, step_.rules.time_lag.floor_window);
      floor = floor && lowest ? std::max(floor, lowest) : std::nullopt;
    }
    if (!greatest) return;
    subscription.time_lag = {.least = as_seconds(greatest->least),
                             .most = greatest->is_bounded() ? as_seconds(greatest->most)
                                                            : std::numeric_limits<double>::infinity()};
    // These two would read as good news, though the partition that cannot be seen may be the late one.
    if (!backlog(snapshot_, subscription)) return;
    if (floor) subscription.time_lag->floor = as_seconds(*floor);
    subscription.time_lag->retention_margin = retention_margin(position);
  }

  [[nodiscard]] Age age_past_markers(Unread unread) const {
    const SearchedLog& log = logs_[unread.partition];
    unread.oldest = unread.oldest_record;
    return unread.oldest < log.times->end ? age_of(unread, log, now_) : Age{};
  }

  [[nodiscard]] std::optional<double> retention_margin(std::size_t subscription) const {
    const TopicSettings& settings = snapshot_.topics[snapshot_.subscriptions[subscription].topic].settings;
    if (!settings.retention || !settings.deletes) return std::nullopt;
    Age age;
    for (const Unread& unread : unread_of(subscription)) {
      // Retention goes by timestamps, also where the arrival shows them to be wrong.
      const Millis by_stamp =
          now_.wall - logs_[unread.partition].times->stamps.above(unread.oldest_record).before;
      age = greater_of(greater_of(age, age_past_markers(unread)), {by_stamp, by_stamp});
    }
    const Millis retention = settings.retention->count();
    const Millis margin = std::max<Millis>(retention - age.least, 0);
    const bool is_rough = !age.is_bounded() || age.most - age.least > retention / roughest_margin_in_parts;
    return is_rough && margin > 0 ? std::nullopt : std::optional(as_seconds(margin));
  }

  // The last known commits of the groups that this cycle has no answer for.
  void add_unanswered_readers() {
    std::unordered_map<std::uint64_t, const Topic*> by_incarnation;
    for (std::size_t i = 0; i < step_.topics.size(); ++i)
      by_incarnation[step_.topics[i]->incarnation] = &snapshot_.layout.topics[i];
    for (const auto& [name, group] : step_.history.groups) {
      if (group.commits_in_cycle == step_.history.cycle) continue;
      for (const auto& [incarnation, subscription] : group.subscriptions) {
        const Topic* topic = by_incarnation[incarnation];
        for (Index i = 0; topic != nullptr &&
                          i < std::min<std::size_t>(topic->partition_count, subscription.partitions.size());
             ++i) {
          if (const auto committed = subscription.partitions[i].committed)
            unread_.push_back(
                {topic->first_partition + i, *committed, *committed + (*committed < unknown_future ? 1 : 0)});
        }
      }
    }
  }

  void thin_timelines() {
    const auto has_commits = [](const Group& group) {
      return group.commits || group.type == GroupType::share;
    };
    const bool is_every_reader_known =
        step_.observation.every_group_listed && std::ranges::all_of(step_.observation.groups, has_commits);
    if (!is_every_reader_known) add_unanswered_readers();
    std::ranges::sort(unread_, {}, &Unread::partition);
    auto next = unread_.begin();
    std::vector<Offset> waiting;
    for (Index partition = 0; partition < logs_.size(); ++partition) {
      waiting.clear();
      for (; next != unread_.end() && next->partition == partition; ++next)
        waiting.insert(waiting.end(), {next->oldest, next->oldest_record});
      LogTimes* times = logs_[partition].times;
      if (times == nullptr) continue;
      std::ranges::sort(waiting);
      const std::size_t spare =
          waiting.empty() && is_every_reader_known ? spare_marks_when_caught_up : spare_marks;
      times->arrivals.thin(waiting, spare, now_.steady);
      times->stamps.thin(waiting, spare, now_.wall);
    }
  }

  Step& step_;
  Snapshot& snapshot_;
  // Ages are as of the commits.
  Moment now_;
  // Beside the layout's partitions, and the snapshot's groups.
  std::vector<SearchedLog> logs_;
  std::vector<const GroupPolicy*> policies_;
  // In the order of the commits. Each subscription's begin at its `first_unread_`.
  std::vector<Unread> unread_;
  std::vector<std::size_t> first_unread_;
};

}  // namespace

void advance_time_lag(Step& step, const LookUpService* look_ups) { TimeLagStep(step).run(look_ups); }

}  // namespace tidemark::model
