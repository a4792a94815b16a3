// The pages at /.
#pragma once

#include "views/status.hpp"

namespace tidemark::views {

struct Page {
  bool is_found = true;
  std::string html;
};

// The overview, or the page of the query's group.
Page status_page(const Status& status, const Query& query);
Page runbook_page(const Status& status, const std::string& name);

}  // namespace tidemark::views
