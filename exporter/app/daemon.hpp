// Wires the clusters, the client side and the listeners together. It runs for as long as it exists.
#pragma once

#include "app/client_side.hpp"
#include "app/clusters.hpp"
#include "app/gate.hpp"
#include "app/reloader.hpp"
#include "app/scrape_queue.hpp"
#include "metrics/scraper.hpp"

namespace tidemark::app {

class Daemon {
 public:
  // `config` was built from `inputs`. Throws std::runtime_error if it cannot listen.
  Daemon(const config::CommandLine& command_line, const config::Inputs& inputs, const config::Config& config);
  ~Daemon();
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  Reloader& reloader() { return *reloader_; }

 private:
  http::Site web_site(const config::WebOptions& web);
  std::string listen(std::string_view setting, http::Site site);
  void reconfigure(config::Config config);
  void reload(const http::Respond& respond);
  http::Response scrape(bool gzip);

  std::chrono::system_clock::time_point started_at_ = std::chrono::system_clock::now();
  collect::Latest<config::Config> config_;
  // Before the workers, whose last responses go through it.
  http::Server server_;
  Clusters clusters_;
  std::unique_ptr<ClientSide> client_side_;
  // The renderer's, for the configuration that it last saw.
  std::shared_ptr<const config::Config> scraped_config_;
  metrics::Scraper scraper_{{}, {}};
  Gate gate_;
  std::unique_ptr<Reloader> reloader_;
  ScrapeQueue scrapes_{[this](bool gzip) { return scrape(gzip); }};
};

}  // namespace tidemark::app
