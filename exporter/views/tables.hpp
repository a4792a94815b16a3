// The tables that the page and the terminal share. Their cells are text that is not yet escaped.
#pragma once

#include "views/status.hpp"

namespace tidemark::views {

enum class Tone : std::uint8_t { plain, good, warning, bad };

struct Table {
  struct Column {
    std::string_view title;
    bool is_number = false;
  };
  struct Row {
    std::vector<std::string> cells;
    // Of the cell in `toned_column`.
    Tone tone = Tone::plain;
    // Null unless the first cell names a group.
    const model::RankedGroup* group = nullptr;
  };

  std::vector<Column> columns;
  std::size_t toned_column = 0;
  // The worst first.
  std::vector<Row> rows;
  // Those past `most`.
  std::size_t rows_left_out = 0;
};

// With several clusters, these three have a column for it.
Table groups_table(const Status& status, std::span<const model::RankedGroup> groups, std::size_t most);
Table topics_table(const Status& status, const Query& query, std::size_t most);
Table clients_table(const Status& status, const Query& query, std::size_t most);

Table subscriptions_table(const model::RankedGroup& group, std::size_t most);
Table partitions_table(const model::RankedGroup& group, std::size_t most);

}  // namespace tidemark::views
