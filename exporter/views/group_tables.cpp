// The tables of groups, and of one group's topics and partitions.
#include <fmt/format.h>

#include <cmath>

#include "model/diagnosis.hpp"
#include "views/cells.hpp"

namespace tidemark::views {
namespace {

using model::Lag;
using model::RankedGroup;
using model::Standing;

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

Tone tone_of(Standing standing) {
  if (standing == Standing::past_tolerance) return Tone::bad;
  if (standing == Standing::behind || standing == Standing::unknown) return Tone::warning;
  return standing == Standing::ok ? Tone::good : Tone::plain;
}

std::string time_cell(const std::optional<model::TimeLag>& time) {
  if (!time) return dash;
  const bool is_rough = time->most - time->least > std::max(1.0, time->least / 10);
  if (is_rough && time->least == 0) return dash;
  return fmt::format("{}{}", is_rough ? ">" : "", model::spell_seconds(time->least));
}

// A group that is between two commits neither gains nor loses.
std::string catch_up_cell(const Lag& lag) {
  if (!lag.catch_up_seconds || (!lag.is_lagging() && lag.catch_up_seconds > 0.0)) return dash;
  return std::isfinite(*lag.catch_up_seconds) ? model::spell_seconds(*lag.catch_up_seconds) : "never";
}

std::string tolerance_cell(const RankedGroup& group) {
  std::vector<std::string> parts;
  if (group.policy == nullptr) return dash;
  if (const auto records = group.policy->max_lag) parts.push_back(cell(records));
  if (const auto time = group.policy->max_lag_time)
    parts.push_back(model::spell_seconds(model::in_seconds(*time)));
  if (group.is_silenced()) parts.emplace_back("no alert");
  return parts.empty() ? dash : fmt::format("{}", fmt::join(parts, ", "));
}

Table lag_table(std::string_view subject) {
  return {.columns = {{subject},
                      {"Standing"},
                      {"Lag", true},
                      {"Waited", true},
                      {"In/s", true},
                      {"Read/s", true},
                      {"Catch-up", true}},
          .toned_column = 1};
}

Table::Row lag_row(const std::string& subject, const Lag& lag) {
  return {{subject, in_words(name(lag.standing)), cell(lag.records), time_cell(lag.time),
           cell(lag.produced_per_second, model::spell_rate), cell(lag.consumed_per_second, model::spell_rate),
           catch_up_cell(lag)},
          tone_of(lag.standing)};
}

}  // namespace

Table groups_table(const Status& status, std::span<const RankedGroup> groups, std::size_t most) {
  Table table = lag_table("Group");
  table.columns.insert(table.columns.end(),
                       {{"Tolerance", true}, {"State"}, {"Members", true}, {"Likely cause"}});
  if (status.clusters.size() > 1) table.columns.push_back({"Cluster"});
  for (const RankedGroup& group : first_of(groups, most, table)) {
    Table::Row& row = table.rows.emplace_back(lag_row(group.facts->name, group.lag));
    const auto& membership = group.facts->membership;
    const auto suspicions = model::diagnose(group);
    row.group = &group;
    row.cells.insert(row.cells.end(),
                     {tolerance_cell(group), membership ? std::string(name(membership->state)) : dash,
                      membership ? std::to_string(membership->members) : dash,
                      suspicions.empty() ? dash : in_words(name(suspicions.front().cause))});
    if (status.clusters.size() > 1) row.cells.push_back(group.snapshot->cluster);
  }
  return table;
}

Table subscriptions_table(const RankedGroup& group, std::size_t most) {
  Table table = lag_table("Topic");
  const std::vector<model::RankedTopic> topics = rank_topics(group);
  for (const model::RankedTopic& one : first_of(std::span(topics), most, table))
    table.rows.push_back(lag_row(one.topic->name, one.lag));
  return table;
}

Table partitions_table(const RankedGroup& group, std::size_t most) {
  Table table{{{"Topic"},
               {"Partition", true},
               {"Lag", true},
               {"Waited", true},
               {"Unmoved", true},
               {"Committed", true},
               {"End", true},
               {"Owner"},
               {"Host"}}};
  const auto offset = [](std::optional<model::Offset> value) {
    return value ? std::to_string(*value) : dash;
  };
  std::vector<model::PartitionStanding> partitions;
  for (const model::RankedTopic& topic : rank_topics(group))
    std::ranges::copy(rank_partitions(group, *topic.subscription), std::back_inserter(partitions));
  for (const model::ShareLag& lag : group.facts->share_lags) {
    const model::Topic& topic = group.snapshot->layout.topic_of(lag.partition);
    partitions.push_back(
        {.topic = &topic, .number = lag.partition - topic.first_partition, .records = lag.records});
  }
  for (const model::PartitionStanding& one : first_of<model::PartitionStanding>(partitions, most, table)) {
    table.rows.push_back(
        {{one.topic->name, std::to_string(one.number), cell(one.records),
          cell(one.seconds, model::spell_seconds),
          one.stalled_seconds > 0 ? model::spell_seconds(one.stalled_seconds) : dash, offset(one.committed),
          offset(one.high_watermark), one.owner != nullptr ? one.owner->client_id : dash,
          one.owner != nullptr ? one.owner->host : dash}});
  }
  // Each partition's time takes look-ups that the daemon makes only for kafka_consumer_lag_seconds.
  if (group.snapshot->lag_seconds.empty()) {
    constexpr std::ptrdiff_t waited = 3;
    table.columns.erase(table.columns.begin() + waited);
    for (Table::Row& row : table.rows) row.cells.erase(row.cells.begin() + waited);
  }
  return table;
}

}  // namespace tidemark::views
