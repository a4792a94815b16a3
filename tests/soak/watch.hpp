// Scrapes the exporter five times a second, and fails the test for whatever a scrape must never show.
#pragma once

#include <deque>
#include <set>

#include "model/types.hpp"
#include "soak/bounds.hpp"
#include "support/exporter.hpp"

namespace tidemark::soak {

class Watch {
 public:
  // Returns when rates have a whole window, and takes the series that there are then for all there should be.
  Watch(test::Exporter& exporter, const Workload& workload);

  // From now until `await_recovery` returns, that broker's facts may be absent.
  void excuse(int broker);
  // Call as Kafka becomes whole. Returns how many cycles began before everything was back; at most three
  // pass.
  int await_recovery();

  struct Figures {
    std::size_t scrapes = 0;
    model::Duration slowest{};
  };
  [[nodiscard]] Figures figures() const;

 private:
  void check_one_scrape();
  void check_values(const test::Scrape& scrape, Evidence evidence);
  void complain(const std::string& key, const std::string& message);
  [[nodiscard]] const Tally& tally_at(model::Instant time) const;
  [[nodiscard]] std::string find_shortfall(const test::Scrape& scrape) const;

  test::Exporter& exporter_;
  const Workload& workload_;
  std::set<std::string> expected_series_;

  // The thread's own.
  std::deque<std::pair<model::Instant, Tally>> tallies_;
  std::map<std::string, double> counters_;
  std::map<std::string, model::Instant> complaints_;

  mutable std::mutex mutex_;
  std::set<int> excused_;
  Figures figures_;
  std::jthread thread_;
};

}  // namespace tidemark::soak
