// Everything that flags and the configuration file decide.
#pragma once

#include <optional>
#include <set>
#include <stdexcept>

#include "auth/tls_server.hpp"
#include "clients/stats_files.hpp"
#include "collect/options.hpp"
#include "metrics/catalogue.hpp"
#include "metrics/style.hpp"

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
  std::size_t max_counters = 0;

  [[nodiscard]] bool enabled() const { return listen_address || !stats_files.empty(); }
};

struct RateLimit {
  // Zero for no limit.
  model::Duration interval{};
  std::size_t burst = 0;
};

struct WebOptions {
  model::Address listen_address;
  std::string telemetry_path;
  bool may_reload = false;
  std::filesystem::path config_file;
  // Null for plain text.
  std::shared_ptr<const auth::TlsServer> tls;
  bool verifies_clients = false;
  // Their bcrypt hashes.
  std::map<std::string, std::string> users;
  std::map<std::string, std::string> headers;
  RateLimit rate_limit;
};

// kafka_exporter's.
inline constexpr std::string_view default_server = "kafka:9092";

struct LogOptions {
  std::string level;
  std::string format;
};

struct Config {
  // As the top level has it. With [[clusters]] it has no servers, and serves only the client side.
  collect::Options cluster;
  // Those to watch.
  std::vector<collect::Options> clusters;
  // It has gone into `cluster`.
  std::filesystem::path properties_file;
  auth::KerberosEnvironment kerberos;
  ClientOptions clients;
  WebOptions web;
  collect::Filter family_filter;
  collect::Pattern extra_families;
  bool has_partition_families = true;
  metrics::Selection families;
  metrics::Style style;
  LogOptions log;
  // The certificates and secrets that it was made from.
  std::set<std::filesystem::path> watched_files;
  // What was given and has no effect.
  std::vector<std::string> notices;

  // Client series are then kept apart by the cluster id that each client reports.
  [[nodiscard]] bool follows_clients_clusters() const { return cluster.bootstrap.empty() && !cluster.name; }
};

}  // namespace tidemark::config
