#include "model/pace.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

// What the brokers' work in a cycle grows with.
std::size_t offsets_in(const Observation& observation) {
  std::size_t offsets = 0;
  for (const Topic& topic : observation.layout.topics)
    offsets += topic.interest == Interest::none ? 0 : topic.partition_count;
  for (const Group& group : observation.groups) offsets += group.commits ? group.commits->size() : 0;
  return offsets;
}

Duration interval_for(std::size_t offsets) {
  using namespace std::chrono_literals;
  if (offsets <= 15'000) return shortest_auto_interval;
  if (offsets <= 30'000) return 10s;
  return offsets <= 80'000 ? 20s : 30s;
}

}  // namespace

Duration auto_interval(const Observation& observation, Duration current) {
  const std::size_t offsets = offsets_in(observation);
  // A cluster in trouble answers for fewer groups, and is not to be asked more often for it.
  const bool is_whole = observation.every_group_listed && observation.has_every_commit;
  const Duration eased = is_whole ? std::min(current, interval_for(offsets + (offsets / 4))) : current;
  return std::max(eased, interval_for(offsets));
}

}  // namespace tidemark::model
