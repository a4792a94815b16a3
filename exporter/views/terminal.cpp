#include "views/terminal.hpp"

#include <fmt/color.h>

#include <algorithm>

#include "model/diagnosis.hpp"
#include "model/text.hpp"
#include "views/tables.hpp"

namespace tidemark::views {
namespace {

// One long name pushes only its own line out.
constexpr std::size_t widest_column = 60;

std::size_t letters_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<std::uint8_t>(byte) & 0xC0U) != 0x80; }));
}

std::string coloured(const std::string& text, Tone tone) {
  using enum fmt::terminal_color;
  if (tone == Tone::plain) return text;
  return fmt::format(fmt::fg(std::array{green, yellow, red}.at(static_cast<std::size_t>(tone) - 1)), "{}",
                     text);
}

std::string table_as_text(Table table, const Screen& screen) {
  Table::Row titles;
  for (const Table::Column& column : table.columns) {
    std::string& title = titles.cells.emplace_back(column.title);
    for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
  }
  table.rows.insert(table.rows.begin(), std::move(titles));
  std::vector<std::size_t> widths(table.columns.size());
  for (Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      row.cells[i] = model::printable(row.cells[i]);
      widths[i] = std::max(widths[i], std::min(letters_in(row.cells[i]), widest_column));
    }
  }

  std::string text;
  for (const Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], letters_in(row.cells[i])), ' ');
      const std::string shown =
          coloured(row.cells[i], screen.has_colour && i == table.toned_column ? row.tone : Tone::plain);
      text += (table.columns[i].is_number ? padding + shown : shown + padding) + "  ";
    }
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  if (table.rows_left_out > 0) text += fmt::format("and {} more\n", table.rows_left_out);
  return text;
}

}  // namespace

std::string groups_as_text(const Status& status, std::span<const model::RankedGroup> groups,
                           const Screen& screen) {
  return table_as_text(groups_table(status, groups, screen.most_rows), screen);
}

std::string group_as_text(const Status& status, const model::RankedGroup& group, const Screen& screen) {
  std::string text = groups_as_text(status, {&group, 1}, screen);
  for (const model::Suspicion& suspicion : model::diagnose(group))
    text += fmt::format("\n{0}\nRunbook: docs/runbooks/{1}.md, or /?runbook={1} on the exporter\n",
                        model::printable(suspicion.text), runbook_for(suspicion.cause));
  if (group.subscriptions.size() > 1)
    text += '\n' + table_as_text(subscriptions_table(group, screen.most_rows), screen);
  Table partitions = partitions_table(group, screen.most_rows);
  if (!partitions.rows.empty()) text += '\n' + table_as_text(std::move(partitions), screen);
  return text;
}

}  // namespace tidemark::views
