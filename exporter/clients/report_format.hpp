// Reads Tidemark's own report format, which docs/report-format.md describes.
#pragma once

#include "clients/report.hpp"

namespace tidemark::clients {

// One Report for each client in the document. Throws Malformed.
std::vector<Report> parse_reports(std::string_view document);

}  // namespace tidemark::clients
