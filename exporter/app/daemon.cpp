#include "app/daemon.hpp"

#include <spdlog/spdlog.h>

#include "app/process_usage.hpp"

namespace tidemark::app {
namespace {

using Method = http::Route::Method;

constexpr std::size_t max_waiting_scrapes = 256;

constexpr std::string_view home_page = R"(<!doctype html>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Tidemark</title>
<h1>Tidemark</h1>
<p>A Prometheus exporter for Apache Kafka. <a href="metrics">Metrics</a></p>)";

http::Route fixed_route(std::string path, http::Response response) {
  return {
      Method::get, std::move(path),
      [fixed = std::move(response)](const http::Request&, const http::Respond& respond) { respond(fixed); }};
}

}  // namespace

Daemon::Daemon(const config::Config& config)
    : cluster_name_(config.cluster.name),
      scraper_(config.families, config.cluster.policies),
      renderer_(max_waiting_scrapes) {
  const bool has_cluster = !config.cluster.bootstrap.empty();
  const std::string web_address = listen("web.listen_address", web_site(config.web_listen_address));
  if (config.clients.enabled()) {
    client_side_ = std::make_unique<ClientSide>(
        config.clients, clients::LedgerRules{.rate_window = config.cluster.rate_window,
                                             .expiry = config.clients.expiry,
                                             .by_cluster = !has_cluster && !cluster_name_,
                                             .keep_topic = config.cluster.topics,
                                             .keep_group = config.cluster.groups});
  }
  if (const auto& address = config.clients.listen_address) {
    spdlog::info("taking clients' reports on {}",
                 listen("clients.listen_address", client_side_->site(*address, config.clients.token)));
  }
  spdlog::info("serving metrics on {}", web_address);
  if (has_cluster) clusters_.emplace_back(config.cluster);
  server_.start();
}

Daemon::~Daemon() { server_.stop(); }

std::string Daemon::listen(std::string_view setting, http::Site site) {
  model::Address address{site.host, site.port};
  try {
    address.port = server_.listen(std::move(site));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}: cannot listen on {}: {}", setting, to_string(address), error.what()));
  }
  return to_string(address);
}

http::Site Daemon::web_site(const model::Address& address) {
  http::Response home = http::text_response(200, std::string(home_page));
  home.content_type = "text/html; charset=utf-8";
  // Never about Kafka: a sidecar's readiness gates its whole pod.
  const http::Response healthy{.body = {std::make_shared<const std::string>("ok")}};
  const auto queue_scrape = [this](const http::Request& request, const http::Respond& respond) {
    if (renderer_.try_post(1, [this, respond, gzip = request.accepts_gzip] { respond(scrape(gzip)); }))
      return;
    respond(http::text_response(503, "too many scrapes at once"));
  };
  return {.host = address.host,
          .port = address.port,
          .routes = {{Method::get, "/metrics", queue_scrape},
                     fixed_route("/", home),
                     fixed_route("/-/healthy", healthy),
                     fixed_route("/-/ready", healthy),
                     fixed_route("/healthz", healthy)},
          .max_body_bytes = 1024};
}

http::Response Daemon::scrape(bool gzip) {
  // A configuration that does not load ends the process, so one that is running has loaded.
  metrics::LiveFacts live{.version = TIDEMARK_VERSION,
                          .librdkafka_version = rd_kafka_version_str(),
                          .config_loaded = true,
                          .process = process_usage(started_at_)};
  metrics::Snapshots snapshots;
  for (const collect::Cluster& cluster : clusters_) {
    if (auto snapshot = cluster.snapshot()) snapshots.push_back(std::move(snapshot));
    live.clusters.push_back(cluster.health());
  }
  if (client_side_) live.clients = client_side_->totals();
  live.clients_cluster = live.clusters.size() == 1 ? live.clusters.front().cluster : cluster_name_;
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .gzipped = gzip,
          .body = scraper_.scrape(live, snapshots, gzip)};
}

}  // namespace tidemark::app
