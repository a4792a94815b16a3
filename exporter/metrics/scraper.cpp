#include "metrics/scraper.hpp"

#include <algorithm>

namespace tidemark::metrics {

Pieces Scraper::scrape(const LiveFacts& live, const Snapshots& snapshots, bool gzip) {
  if (!is_rendered(snapshots)) {
    rendered_ = compress([&](const TextSink& sink) { write_snapshots(snapshots, selection_, style_, sink); });
    rendered_from_.assign(snapshots.begin(), snapshots.end());
    plain_.reset();
  }
  std::string live_text = write_live(live, selection_, policies_, style_);
  if (gzip) return join_as_gzip({compress([&](const TextSink& sink) { sink(live_text); }), rendered_});

  auto plain = plain_.lock();
  if (!plain) plain_ = plain = std::make_shared<const std::string>(decompress(rendered_));
  return {std::make_shared<const std::string>(std::move(live_text)), plain};
}

bool Scraper::is_rendered(const Snapshots& snapshots) const {
  const auto is_same = [](const auto& earlier, const auto& current) { return earlier.lock() == current; };
  return rendered_.bytes && std::ranges::equal(rendered_from_, snapshots, is_same);
}

}  // namespace tidemark::metrics
