#include "metrics/snapshot_part.hpp"

#include <algorithm>

#include "metrics/family_writers.hpp"

namespace tidemark::metrics {

void write_snapshots(const Snapshots& snapshots, const Selection& selection, const model::Policies& policies,
                     const Style& style, const TextSink& sink) {
  struct Dropped {
    const model::Snapshot* snapshot;
    std::string_view family;
    std::size_t series;
  };
  std::vector<Dropped> dropped;
  TextWriter out(sink, style.labels);
  Writers writers = topic_writers(policies);
  std::ranges::move(group_writers(policies, style.owned_partitions_only), std::back_inserter(writers));
  std::ranges::move(drift_writers(), std::back_inserter(writers));
  for (const auto& [family, write] : writers) {
    if (!selection.has(family)) continue;
    out.begin(family);
    for (const auto& snapshot : snapshots) {
      write(out, *snapshot);
      out.mute(false);
      if (definition(family).needs.has(model::Need::groups))
        dropped.push_back({snapshot.get(), definition(family).name, out.take_muted_count()});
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
