// Joins the two parts of a scrape, and renders each set of snapshots only once. For one thread.
#pragma once

#include "metrics/gzip.hpp"
#include "metrics/live_part.hpp"
#include "metrics/snapshot_part.hpp"

namespace tidemark::metrics {

class Scraper {
 public:
  // The policies are for the groups of a daemon without a cluster.
  Scraper(Selection selection, model::Policies policies, Style style = {})
      : selection_(selection), policies_(std::move(policies)), style_(std::move(style)) {}

  Pieces scrape(const LiveFacts& live, const Snapshots& snapshots, bool gzip);

 private:
  [[nodiscard]] bool is_rendered(const Snapshots& snapshots) const;

  Selection selection_;
  model::Policies policies_;
  Style style_;
  // Weak, so that a replaced snapshot is freed at once.
  std::vector<std::weak_ptr<const model::Snapshot>> rendered_from_;
  Deflated rendered_;
  // The plain text, for as long as a response still holds it.
  std::weak_ptr<const std::string> plain_;
};

}  // namespace tidemark::metrics
