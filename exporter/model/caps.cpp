#include "model/caps.hpp"

#include <algorithm>

namespace tidemark::model {

std::vector<std::size_t> dropping_order(std::span<const Group> groups, const Policies& policies) {
  std::vector<std::size_t> silenced;
  std::vector<std::size_t> undeclared;
  std::vector<std::size_t> matched;
  for (std::size_t i = groups.size(); i-- > 0;) {
    if (groups[i].declared) continue;
    const GroupPolicy* policy = policies.of_group(groups[i].name);
    (policy == nullptr ? undeclared : policy->alert ? matched : silenced).push_back(i);
  }
  silenced.insert(silenced.end(), undeclared.begin(), undeclared.end());
  silenced.insert(silenced.end(), matched.begin(), matched.end());
  return silenced;
}

std::size_t cap_groups(std::vector<Group>& groups, std::size_t most, const Policies& policies) {
  if (groups.size() <= most) return 0;
  std::vector<std::size_t> dropped = dropping_order(groups, policies);
  dropped.resize(std::min(dropped.size(), groups.size() - most));
  std::ranges::sort(dropped);
  std::vector<Group> kept;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!std::ranges::binary_search(dropped, i)) kept.push_back(std::move(groups[i]));
  }
  groups = std::move(kept);
  return dropped.size();
}

}  // namespace tidemark::model
