// Merges instances' cumulative reports into counters that never fall. No I/O, no clock, no locks.
#pragma once

#include <memory>
#include <span>

#include "clients/report.hpp"
#include "clients/shares.hpp"
#include "model/layout.hpp"
#include "model/window.hpp"

namespace tidemark::clients {

struct LedgerRules {
  model::Duration rate_window = std::chrono::minutes(1);
  // An instance is forgotten after this much silence.
  model::Duration expiry = std::chrono::minutes(2);
  // Whether series are kept apart by the cluster id that clients report.
  bool by_cluster = true;
  model::NameFilter keep_topic = [](std::string_view) { return true; };
  model::NameFilter keep_group = [](std::string_view) { return true; };
  // The first two are for all applications together.
  std::size_t max_instances = 20'000;
  std::size_t max_readings = 500'000;
  std::size_t max_counters = 25'000;
};

class Ledger {
 public:
  enum class Outcome : std::uint8_t { accepted, stale, over_limit };

  Ledger(LedgerRules rules, model::Instant now) : rules_(std::move(rules)), started_at_(now) {}

  // They hold for the reports that follow.
  void set_rules(LedgerRules rules) { rules_ = std::move(rules); }

  // The reports are one application's. Past a limit, only what is already held is updated. Stale means that
  // every report is older than one already taken.
  Outcome add(std::vector<Report> reports, model::Instant now);

  model::Totals totals(model::Instant now);

 private:
  // One exported counter. It lives as long as an instance refers to it.
  struct Series {
    double total = 0;
    // Already counted from statistics, and about to be reported again by the plugin.
    double counted_ahead = 0;
    model::Instant seen_since;
  };

  // One instance's share of a series.
  struct Track {
    std::shared_ptr<Series> series;
    model::Window window;
    double contributed = 0;
  };

  using InstanceKey = std::tuple<std::string, std::string, std::string>;
  using ReadingKey = std::tuple<model::Measure, std::string, std::string>;

  struct Instance {
    // Without its readings.
    Report latest;
    std::map<ReadingKey, double> values;
    std::map<std::pair<model::Measure, std::string>, Track> tracks;
    model::Instant heard_at;
    // When the latest report was made, on our clock.
    model::Instant made_at;
    model::Duration spacing{};
    model::Instant seen_since;
    // Its life before the first report is not counted.
    bool joined_late = false;
    // The same client's instance from the other source. The plugin's counts in place of the statistics.
    std::optional<InstanceKey> twin;
    // Of its values.
    std::size_t weight = 0;
  };

  static InstanceKey key_of(const Report& report);
  [[nodiscard]] Usage demand_of(std::span<const Report> reports) const;
  void keep_what_is_held(std::vector<Report>& reports) const;
  bool take(const Report& report, model::Instant now);
  Instance& admit(const Report& report, model::Instant now);
  void find_twin(const InstanceKey& key, Instance& instance);
  void move_to_cluster(Instance& instance, const std::string& cluster);
  std::shared_ptr<Series> series_for(const Instance& instance, model::Measure measure,
                                     const std::string& subject);

  void count(Instance& instance, const Report& report, model::Instant made_at, bool is_baseline);
  void expire(model::Instant now);
  void recount_shares();

  [[nodiscard]] const Instance* twin_of(const Instance& instance) const;
  [[nodiscard]] const Instance* counted_by(const Instance& instance) const;
  [[nodiscard]] bool is_silent(const Instance& instance, model::Instant now) const {
    return now - instance.heard_at > rules_.expiry;
  }
  void add_counters(model::Totals& totals, model::Instant now) const;
  void add_own_means(model::Totals& totals, model::Instant now) const;
  void add_gauges(model::Totals& totals, model::Instant now) const;

  LedgerRules rules_;
  model::Instant started_at_;
  std::map<InstanceKey, Instance> instances_;
  // By whether it is statistics, the name of its handle, and when that was created.
  std::multimap<std::tuple<bool, std::string, std::chrono::microseconds>, InstanceKey> handles_;
  std::map<model::CounterKey, std::shared_ptr<Series>> series_;
  Shares shares_;
  model::Instant swept_at_;
};

}  // namespace tidemark::clients
