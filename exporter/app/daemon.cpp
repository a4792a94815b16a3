#include "app/daemon.hpp"

#include <spdlog/spdlog.h>

#include "app/logging.hpp"
#include "app/process_usage.hpp"

namespace tidemark::app {
namespace {

using Method = http::Route::Method;

constexpr std::string_view home_page = R"(<!doctype html>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Tidemark</title>
<h1>Tidemark</h1>
<p>A Prometheus exporter for Apache Kafka. <a href=".{}">Metrics</a></p>)";

http::Route fixed_route(std::string path, http::Response response) {
  return {
      Method::get, std::move(path),
      [fixed = std::move(response)](const http::Request&, const http::Respond& respond) { respond(fixed); }};
}

}  // namespace

Daemon::Daemon(const config::CommandLine& command_line, const config::Inputs& inputs,
               const config::Config& config)
    : gate_(config.web),
      reloader_(std::make_unique<Reloader>(command_line, inputs, config,
                                           [this](config::Config next) { reconfigure(std::move(next)); })) {
  config_.set(std::make_shared<const config::Config>(config));
  const std::string web_address = listen("web.listen_address", web_site(config.web));
  if (config.clients.enabled()) client_side_ = std::make_unique<ClientSide>(config);
  if (const auto& address = config.clients.listen_address) {
    http::Site site = client_side_->site(*address);
    site.protection = [this] { return http::Protection{.token = config_.get()->clients.token}; };
    spdlog::info("taking clients' reports on {}", listen("clients.listen_address", std::move(site)));
  }
  spdlog::info("serving metrics on {}{}", web_address, config.web.tls ? " with TLS" : "");
  clusters_.reconfigure(config);
  server_.start();
}

// The gate hands requests to the workers that are destroyed before it.
Daemon::~Daemon() {
  server_.stop();
  gate_.close();
}

void Daemon::reconfigure(config::Config config) {
  const auto next = std::make_shared<const config::Config>(std::move(config));
  start_logging(next->log);
  gate_.reconfigure(next->web);
  config_.set(next);
  if (client_side_) client_side_->reconfigure(*next);
  clusters_.reconfigure(*next);
}

void Daemon::reload(const http::Respond& respond) {
  const auto answer = [respond](const std::string& error) {
    respond(error.empty() ? http::text_response(200, "reloaded")
                          : http::text_response(500, "the old settings stay in use: " + printable(error)));
  };
  if (!config_.get()->web.may_reload) {
    respond(http::text_response(403, "start the exporter with --web.enable-lifecycle, or send it SIGHUP"));
  } else if (!reloader_->request(answer)) {
    respond(http::text_response(503, "too many reloads at once"));
  }
}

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

http::Site Daemon::web_site(const config::WebOptions& web) {
  http::Response home = http::text_response(200, fmt::format(home_page, web.telemetry_path));
  home.content_type = "text/html; charset=utf-8";
  // Never about Kafka: a sidecar's readiness gates its whole pod.
  const http::Response healthy{.body = {std::make_shared<const std::string>("ok")}};
  const auto queue_scrape = [this](const http::Request& request, const http::Respond& respond) {
    scrapes_.add(request.accepts_gzip, respond);
  };
  const auto queue_reload = [this](const http::Request&, const http::Respond& respond) { reload(respond); };
  std::vector<http::Route> routes = {{Method::get, web.telemetry_path, queue_scrape},
                                     fixed_route("/", home),
                                     fixed_route("/-/healthy", healthy),
                                     fixed_route("/-/ready", healthy),
                                     fixed_route("/healthz", healthy),
                                     {Method::post, "/-/reload", queue_reload}};
  for (http::Route& route : routes) route = gate_.guard(std::move(route));
  return {.name = "web",
          .host = web.listen_address.host,
          .port = web.listen_address.port,
          .routes = std::move(routes),
          .max_body_bytes = 1024,
          .protection = [this] {
            const auto config = config_.get();
            return http::Protection{.tls = config->web.tls, .headers = config->web.headers};
          }};
}

http::Response Daemon::scrape(bool gzip) {
  const auto config = config_.get();
  if (std::exchange(scraped_config_, config) != config)
    scraper_ = metrics::Scraper(config->families, config->cluster.policies, config->style);
  metrics::LiveFacts live{.version = TIDEMARK_VERSION,
                          .librdkafka_version = rd_kafka_version_str(),
                          .config_loaded = reloader_->has_succeeded(),
                          .process = process_usage(started_at_),
                          .refusals = server_.refusals()};
  if (client_side_) live.clients = client_side_->totals();
  const metrics::Snapshots snapshots = clusters_.read(*config, live);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .gzipped = gzip,
          .body = scraper_.scrape(live, snapshots, gzip)};
}

}  // namespace tidemark::app
