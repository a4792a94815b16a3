// The tables of topics and of clients.
#include <fmt/core.h>

#include "model/topic_health.hpp"
#include "views/cells.hpp"

namespace tidemark::views {
namespace {

struct TopicLine {
  const model::Snapshot* snapshot;
  const model::Topic* topic;
  const model::TopicFacts* facts;
  std::size_t offline;
  std::size_t under_replicated;
};

std::string spell_bytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{} {}", unit == 0 ? model::spell_count(bytes) : model::spell_rate(bytes),
                     units.at(unit));
}

std::pair<std::string, Tone> condition_of(const TopicLine& line) {
  if (line.offline > 0) return {fmt::format("{} offline", line.offline), Tone::bad};
  if (line.under_replicated > 0)
    return {fmt::format("{} under-replicated", line.under_replicated), Tone::warning};
  return {"in sync", Tone::good};
}

struct ClientLine {
  model::ClientName name;
  std::size_t instances = 0;
  std::string source;
  std::map<model::Measure, std::optional<double>> rates;
};

std::vector<ClientLine> rank_clients(const model::Totals& totals, const Query& query) {
  std::map<model::ClientName, ClientLine> by_name;
  for (const auto& [key, count] : totals.instances) {
    const auto& [client, type, source] = key;
    if (!query.finds(client.application) && !query.finds(client.client_id)) continue;
    ClientLine& line = by_name.try_emplace(client, ClientLine{client, 0, source}).first->second;
    line.instances += count;
  }
  for (const auto& [key, counter] : totals.counters) {
    const auto line = by_name.find(key.client);
    if (line == by_name.end() || !counter.per_second) continue;
    std::optional<double>& rate = line->second.rates[key.measure];
    rate = rate.value_or(0) + *counter.per_second;
  }
  std::vector<ClientLine> lines;
  lines.reserve(by_name.size());
  for (auto& [name, line] : by_name) {
    line.rates.try_emplace(model::Measure::failed);
    lines.push_back(std::move(line));
  }
  std::ranges::sort(lines, {}, [](const ClientLine& line) {
    return std::pair<double, const model::ClientName&>(-line.rates.at(model::Measure::failed).value_or(0),
                                                       line.name);
  });
  return lines;
}

}  // namespace

Table topics_table(const Status& status, const Query& query, std::size_t most) {
  std::vector<TopicLine> lines;
  for (const auto& snapshot : status.snapshots) {
    for (std::size_t i = 0; i < snapshot->topics.size(); ++i) {
      const model::Topic& topic = snapshot->layout.topics[i];
      if (topic.interest != model::Interest::own || !query.finds(topic.name)) continue;
      const auto partitions = snapshot->layout.partitions_of(topic);
      lines.push_back({snapshot.get(), &topic, &snapshot->topics[i], offline_partitions(partitions),
                       under_replicated_partitions(partitions)});
    }
  }
  std::ranges::sort(lines, {}, [](const TopicLine& line) {
    return std::tuple(line.offline == 0, line.under_replicated == 0,
                      -line.facts->messages_per_second.value_or(0), std::string_view(line.topic->name));
  });

  Table table{.columns = {{"Topic"},
                          {"Replicas"},
                          {"Partitions", true},
                          {"In/s", true},
                          {"Size", true},
                          {"Retention", true}},
              .toned_column = 1};
  if (status.clusters.size() > 1) table.columns.push_back({"Cluster"});
  for (const TopicLine& line : first_of<TopicLine>(lines, most, table)) {
    const auto [condition, tone] = condition_of(line);
    const auto retention = line.facts->settings.retention;
    table.rows.push_back({{line.topic->name, condition, model::spell_count(line.topic->partition_count),
                           cell(line.facts->messages_per_second, model::spell_rate),
                           cell(line.facts->size.leader_bytes, spell_bytes),
                           retention && line.facts->settings.deletes
                               ? model::spell_seconds(static_cast<double>(retention->count()) / 1000)
                               : dash},
                          tone});
    if (status.clusters.size() > 1) table.rows.back().cells.push_back(line.snapshot->cluster);
  }
  return table;
}

Table clients_table(const Status& status, const Query& query, std::size_t most) {
  using enum model::Measure;
  Table table{.columns = {{"Application"},
                          {"Client id"},
                          {"Source"},
                          {"Instances", true},
                          {"Sent/s", true},
                          {"Failed/s", true},
                          {"Consumed/s", true}},
              .toned_column = 5};
  if (status.clusters.size() > 1) table.columns.push_back({"Cluster"});
  const std::vector<ClientLine> lines = rank_clients(status.clients, query);
  for (ClientLine line : first_of(std::span(lines), most, table)) {
    const auto rate = [&](model::Measure measure) { return cell(line.rates[measure], model::spell_rate); };
    table.rows.push_back({{line.name.application, line.name.client_id, line.source,
                           std::to_string(line.instances), rate(sent), rate(failed), rate(consumed)},
                          line.rates[failed] > 0.0 ? Tone::bad : Tone::plain});
    if (status.clusters.size() > 1) table.rows.back().cells.push_back(line.name.cluster);
  }
  return table;
}

}  // namespace tidemark::views
