// Wires the clusters, the client side and the listeners together. It runs for as long as it exists.
#pragma once

#include <list>

#include "app/client_side.hpp"
#include "collect/cluster.hpp"
#include "metrics/scraper.hpp"

namespace tidemark::app {

class Daemon {
 public:
  // Throws std::runtime_error if it cannot listen.
  explicit Daemon(const config::Config& config);
  ~Daemon();
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

 private:
  http::Site web_site(const model::Address& address);
  std::string listen(std::string_view setting, http::Site site);
  http::Response scrape(bool gzip);

  std::chrono::system_clock::time_point started_at_ = std::chrono::system_clock::now();
  std::optional<std::string> cluster_name_;
  // Before the workers, whose last responses go through it.
  http::Server server_;
  std::list<collect::Cluster> clusters_;
  std::unique_ptr<ClientSide> client_side_;
  metrics::Scraper scraper_;
  Worker renderer_;
};

}  // namespace tidemark::app
