// Values as the tables spell them. What is not known is a dash.
#pragma once

#include <algorithm>

#include "model/text.hpp"
#include "views/tables.hpp"

namespace tidemark::views {

inline constexpr const char* dash = "-";

template <class Number>
std::string cell(const std::optional<Number>& value, std::string (*spell)(double) = model::spell_count) {
  return value ? spell(static_cast<double>(*value)) : dash;
}

// Keeps the first `most`, and notes how many went.
template <class Item>
std::span<const Item> first_of(std::span<const Item> items, std::size_t most, Table& table) {
  table.rows_left_out += items.size() - std::min(items.size(), most);
  return items.first(std::min(items.size(), most));
}

}  // namespace tidemark::views
