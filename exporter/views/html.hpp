// HTML in which everything is text unless it is known to be markup.
#pragma once

#include <fmt/core.h>

#include "views/tables.hpp"

namespace tidemark::views {

struct Markup {
  std::string html;

  Markup& operator+=(const Markup& more) {
    html += more.html;
    return *this;
  }
};

std::string escaped(std::string_view text);
inline const std::string& escaped(const Markup& markup) { return markup.html; }

// Fills each {} of a literal with an argument, which is escaped unless it is Markup.
template <std::size_t length, class... Parts>
Markup markup(const char (&pattern)[length], const Parts&... parts) {
  return {fmt::format(fmt::runtime(pattern), escaped(parts)...)};
}

// Groups' names link to their pages.
Markup table_as_markup(const Table& table);

// Every link in it is relative, so that it works behind any path prefix.
std::string whole_page(const Status& status, std::string_view title, std::string_view search,
                       const Markup& content);

// The query that asks for this group alone.
std::string query_for(const model::RankedGroup& group);

}  // namespace tidemark::views
