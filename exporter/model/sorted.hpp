// For the flat vectors that stand in for maps.
#pragma once

#include <algorithm>
#include <vector>

namespace tidemark::model {

// Of items with the same key, one stays.
template <class Item, class Key>
void sort_unique(std::vector<Item>& items, Key key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::sort(items, {}, key);
  const auto repeated = std::ranges::unique(items, {}, key);
  items.erase(repeated.begin(), repeated.end());
}

}  // namespace tidemark::model
