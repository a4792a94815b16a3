// Everything that flags and the configuration file decide.
#pragma once

#include <optional>
#include <stdexcept>

#include "clients/stats_files.hpp"
#include "collect/options.hpp"
#include "metrics/catalogue.hpp"

namespace tidemark::config {

// The message names the flag, or the file, line and key.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ClientOptions {
  std::optional<model::Address> listen_address;
  std::string token;
  std::vector<clients::FilePattern> stats_files;
  model::Duration expiry{};

  [[nodiscard]] bool enabled() const { return listen_address || !stats_files.empty(); }
};

struct LogOptions {
  std::string level;
  std::string format;
};

struct Config {
  // Without bootstrap servers, no cluster is watched.
  collect::Options cluster;
  ClientOptions clients;
  model::Address web_listen_address;
  collect::Filter family_filter;
  collect::Pattern extra_families;
  metrics::Selection families;
  LogOptions log;
};

}  // namespace tidemark::config
