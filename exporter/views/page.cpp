#include "views/page.hpp"

#include <algorithm>

#include "model/diagnosis.hpp"
#include "model/text.hpp"
#include "views/gaps.hpp"
#include "views/html.hpp"

namespace tidemark::views {
namespace {

constexpr std::size_t most_groups_shown = 50;
constexpr std::size_t most_topics_shown = 25;
constexpr std::size_t most_clients_shown = 25;
constexpr std::size_t most_partitions_shown = 500;

Markup runbook_link(std::string_view name) { return markup(R"(<a href="?runbook={}">Runbook</a>)", name); }

std::string summary_of(const Status& status, const model::Health& health, const model::Snapshot& snapshot) {
  const auto up = std::ranges::count_if(health.brokers, [](const auto& entry) { return entry.second; });
  return fmt::format("Read {} ago. Brokers that answer: {} of {}.{}",
                     model::spell_seconds(model::in_seconds(status.now - snapshot.taken_at)), up,
                     health.brokers.size(),
                     health.shard.count > 1
                         ? fmt::format(" This is shard {}/{}; the others have the other groups and topics.",
                                       health.shard.index, health.shard.count)
                         : "");
}

Markup cluster_card(const Status& status, const model::Health& health) {
  const std::string subject = health.cluster.empty() ? "Kafka" : health.cluster;
  const model::Snapshot* snapshot = status.snapshot_of(health);
  Markup problems;
  for (const std::string& problem : problems_of(status, health)) problems += markup("<li>{}</li>", problem);
  if (snapshot == nullptr) {
    return markup(
        R"(<div class="card bad"><p><b class="bad">Nothing is collected from {}.</b> {}</p><ul>{}</ul></div>)",
        subject, runbook_link("TidemarkKafkaUnreachable"), problems);
  }
  const std::string summary = summary_of(status, health, *snapshot);
  if (problems.html.empty())
    return markup(
        R"(<div class="card good"><p><b class="good">Collection from {} is healthy.</b> {}</p></div>)",
        subject, summary);
  return markup(
      R"(<div class="card warning"><p><b class="warning">Collection from {} is incomplete.</b> {} {}</p><ul>{}</ul></div>)",
      subject, summary, runbook_link("TidemarkCollectorFailing"), problems);
}

Markup health_section(const Status& status) {
  Markup cards;
  for (const model::Health& health : status.clusters) cards += cluster_card(status, health);
  if (status.clusters.empty())
    cards += markup(R"(<p class="quiet">This exporter watches no cluster. It takes clients' reports.</p>)");
  if (!status.is_config_loaded)
    cards += markup(
        R"(<div class="card warning"><p>The last reload failed, so the old settings are in use. The log says why.</p></div>)");
  return markup(R"(<section id="health">{}</section>)", cards);
}

Markup section(std::string_view title, const Table& table, std::string_view when_empty,
               std::string_view for_the_rest) {
  Markup content =
      table.rows.empty() ? markup(R"(<p class="quiet">{}</p>)", when_empty) : table_as_markup(table);
  if (table.rows_left_out > 0) {
    content += markup(
        R"(<p class="quiet">These are the first {} of {}. {}</p>)", std::to_string(table.rows.size()),
        model::spell_count(static_cast<double>(table.rows.size() + table.rows_left_out)), for_the_rest);
  }
  return markup(R"(<section id="{}"><h2>{}</h2>{}</section>)", model::lower_case(title), title, content);
}

Markup gaps_section(const Status& status) {
  Markup entries;
  for (const Gap& gap : find_gaps(status))
    entries += markup("<dt>{}</dt><dd>{}</dd>", gap.family, gap.remedy);
  if (entries.html.empty())
    return markup(R"(<p id="gaps" class="quiet">All nine documented metrics have series.</p>)");
  return markup(R"(<section id="gaps"><h2>Documented metrics without a series</h2><dl>{}</dl>
<p class="quiet">A client reports once it has the property <code>plugin.library.paths=/path/to/tidemark-plugin.so</code>
or, in Java, <code>interceptor.classes=tidemark.Reporter</code>. <code>--probe.enabled</code> starts the probe.</p></section>)",
                entries);
}

Markup overview(const Status& status, const Query& query) {
  const std::vector<model::RankedGroup> groups = select_groups(status, query);
  const auto listing = [&](std::string_view title, const Table& table, std::string_view when_empty) {
    return section(title, table, query.search.empty() ? when_empty : "None matches.",
                   "Search for the others.");
  };
  Markup content = health_section(status);
  if (!status.snapshots.empty()) {
    content += listing("Groups", groups_table(status, groups, most_groups_shown),
                       "There is none that the filters keep and the exporter may see.");
    content += listing("Topics", topics_table(status, query, most_topics_shown),
                       "There is none that the filters keep and the exporter may see.");
  }
  content += listing("Clients", clients_table(status, query, most_clients_shown), "None reports.");
  return content += gaps_section(status);
}

Markup group_section(const Status& status, const model::RankedGroup& group) {
  Markup diagnosis;
  for (const model::Suspicion& suspicion : model::diagnose(group)) {
    const bool is_first = diagnosis.html.empty();
    diagnosis += markup(R"(<div class="card {}"><p><b>{}</b> {} {}</p></div>)",
                        is_first ? "warning" : "quiet", is_first ? "Likely cause:" : "Also:", suspicion.text,
                        runbook_link(runbook_for(suspicion.cause)));
  }
  if (diagnosis.html.empty()) {
    const char* verdict =
        group.lag.is_lagging() ? "No cause shows yet; rates take two cycles." : "Nothing points to a fault.";
    diagnosis = markup(R"(<div class="card quiet"><p>{}</p></div>)", verdict);
  }
  Table summary = groups_table(status, {&group, 1}, 1);
  summary.rows.front().group = nullptr;
  Markup content = markup(R"(<h1>{}</h1><section id="diagnosis">{}</section>{})", group.facts->name,
                          diagnosis, table_as_markup(summary));
  constexpr std::string_view in_json = "The JSON has them all.";
  if (group.subscriptions.size() > 1)
    content += section("Topics", subscriptions_table(group, most_topics_shown), "", in_json);
  content += section("Partitions", partitions_table(group, most_partitions_shown), "None is known.", in_json);
  return content += markup(R"(<p><a href="./api/v1/groups?{}">This group as JSON</a></p>)", query_for(group));
}

}  // namespace

Page status_page(const Status& status, const Query& query) {
  if (!query.group) return {true, whole_page(status, "Tidemark", query.search, overview(status, query))};
  const std::vector<model::RankedGroup> groups = select_groups(status, query);
  Markup content = health_section(status);
  for (const model::RankedGroup& group : groups) content += group_section(status, group);
  if (groups.empty())
    content += markup("<p>The present snapshot has no {}.</p>", model::named("group", *query.group));
  return {!groups.empty(), whole_page(status, *query.group + " - Tidemark", "", content)};
}

}  // namespace tidemark::views
