#include "metrics/snapshot_part.hpp"

#include <algorithm>

#include "metrics/family_writers.hpp"

namespace tidemark::metrics {

void write_snapshots(const Snapshots& snapshots, const Selection& selection, const Style& style,
                     const TextSink& sink) {
  struct Dropped {
    const model::Snapshot* snapshot;
    std::string_view family;
    std::size_t series;
  };
  std::vector<Dropped> dropped;
  TextWriter out(sink, style.labels);
  Writers writers = topic_writers();
  std::ranges::move(group_writers(style.owned_partitions_only), std::back_inserter(writers));
  std::ranges::move(drift_writers(), std::back_inserter(writers));
  for (const auto& [family, write] : writers) {
    out.begin(family);
    for (const auto& snapshot : snapshots) {
      // Nothing is known of the groups that were not asked about, but that each would have had this series.
      const std::size_t unasked = family == Family::group_info ? snapshot->groups_left_out : 0;
      if (selection.has(family)) write(out, *snapshot);
      out.mute(false);
      if (unasked > 0 || (selection.has(family) && definition(family).needs.has(model::Need::groups)))
        dropped.push_back({snapshot.get(), definition(family).name, out.take_muted_count() + unasked});
    }
  }
  if (selection.has(Family::series_dropped)) {
    out.begin(Family::series_dropped);
    for (const Dropped& count : dropped) {
      out.select(count.snapshot->cluster, {count.family});
      out.sample(count.series);
    }
  }
  out.flush();
}

}  // namespace tidemark::metrics
