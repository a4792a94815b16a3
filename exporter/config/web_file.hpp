// Reads the web configuration file that Prometheus and its exporters share.
#pragma once

#include "config/config.hpp"

namespace tidemark::config {

// Fills in `web`, apart from its TLS, whose options it returns. Throws Error.
std::optional<auth::TlsServerOptions> read_web_file(WebOptions& web);

}  // namespace tidemark::config
