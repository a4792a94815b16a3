#include "views/html.hpp"

#include "model/text.hpp"
#include "views/embedded.hpp"

namespace tidemark::views {
namespace {

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const bool is_plain =
        std::isalnum(static_cast<std::uint8_t>(byte)) != 0 || byte == '-' || byte == '.' || byte == '_';
    text += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<std::uint8_t>(byte));
  }
  return text;
}

Markup row_as_markup(const Table& table, const Table::Row& row) {
  constexpr std::array tones{"", "good", "warning", "bad"};
  Markup cells;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    Markup content = markup("{}", row.cells[i]);
    if (i == 0 && row.group != nullptr)
      content = markup(R"(<a href="?{}">{}</a>)", query_for(*row.group), content);
    if (i == table.toned_column && row.tone != Tone::plain)
      content =
          markup(R"(<span class="{}">{}</span>)", tones.at(static_cast<std::size_t>(row.tone)), content);
    cells += table.columns[i].is_number ? markup(R"(<td class="number">{}</td>)", content)
                                        : markup("<td>{}</td>", content);
  }
  return markup("<tr>{}</tr>", cells);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : model::printable(text)) {
    const bool is_special = std::string_view(R"(<>&"')").find(letter) != std::string_view::npos;
    html += is_special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return html;
}

std::string query_for(const model::RankedGroup& group) {
  return fmt::format("cluster={}&group={}", percent_encoded(group.snapshot->cluster),
                     percent_encoded(group.facts->name));
}

Markup table_as_markup(const Table& table) {
  Markup titles;
  for (const Table::Column& column : table.columns)
    titles += column.is_number ? markup(R"(<th class="number">{}</th>)", column.title)
                               : markup("<th>{}</th>", column.title);
  Markup rows;
  for (const Table::Row& row : table.rows) rows += row_as_markup(table, row);
  return markup(R"(<div class="table"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
                titles, rows);
}

std::string whole_page(const Status& status, std::string_view title, std::string_view search,
                       const Markup& content) {
  return markup(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
<header>
<a class="home" href="?">Tidemark</a>
<form role="search"><input type="search" name="q" value="{}" placeholder="Search groups, topics and clients" aria-label="Search"></form>
<nav><a href=".{}">Metrics</a> <a href="./api/v1/groups">JSON</a> <a href="?runbook=README">Runbooks</a></nav>
</header>
<main>{}</main>
<footer>Tidemark {}. Reload the page for newer values.</footer>
</html>
)",
                title, Markup{std::string(embedded_file("page.css").value())}, search, status.metrics_path,
                content, status.version)
      .html;
}

}  // namespace tidemark::views
