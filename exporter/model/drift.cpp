#include "model/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "model/text.hpp"

namespace tidemark::model {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::set<std::string> items_of(std::string_view list) {
  std::set<std::string> items;
  std::string item;
  for (const char letter : lower_case(list) + ',') {
    if (letter == ',' && !item.empty()) items.insert(std::exchange(item, {}));
    if (letter != ',' && letter != ' ') item += letter;
  }
  return items;
}

}  // namespace

std::string describe_difference(const Comparison& comparison) {
  if (!comparison.actual) return comparison.setting + " is not a setting that the broker has";
  return comparison.setting + " is " + *comparison.actual + ", and declared as " + comparison.declared;
}

bool is_same_setting(std::string_view one, std::string_view other) {
  // A double cannot tell the largest settings apart.
  if (number_in<std::int64_t>(one) && number_in<std::int64_t>(other))
    return number_in<std::int64_t>(one) == number_in<std::int64_t>(other);
  if (number_in<double>(one) && number_in<double>(one) == number_in<double>(other)) return true;
  return items_of(one) == items_of(other);
}

std::vector<Comparison> compare(const DeclaredTopic& declared, std::span<const Partition> partitions,
                                const TopicSettings& settings) {
  std::vector<Comparison> comparisons;
  const auto add = [&](const std::string& setting, const std::string& wanted,
                       std::optional<std::string> actual) {
    const bool differs = !actual || !is_same_setting(wanted, *actual);
    comparisons.push_back({setting, wanted, std::move(actual), differs});
  };
  if (declared.partitions)
    add("partitions", std::to_string(*declared.partitions), std::to_string(partitions.size()));
  if (declared.replication_factor) {
    std::set<std::uint16_t> factors;
    for (const Partition& partition : partitions) factors.insert(partition.replicas);
    add("replication_factor", std::to_string(*declared.replication_factor),
        fmt::format("{}", fmt::join(factors, ", ")));
  }
  if (!settings.declared) return comparisons;
  for (const auto& [key, wanted] : declared.config) {
    // It is left out where the broker hides the value, or the survey is older than the entry.
    if (const auto told = settings.declared->find(key); told != settings.declared->end())
      add(key, wanted, told->second);
  }
  return comparisons;
}

}  // namespace tidemark::model
