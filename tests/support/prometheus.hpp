// Asks a real Prometheus, as Grafana would.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>

#include "support/scrape.hpp"

namespace tidemark::test {

std::vector<nlohmann::json> dashboards();

// A panel's query as Grafana would fill it in, with "All" for each variable that is not chosen.
std::string interpolated(std::string query, const Labels& chosen = {});

// Each call throws what Prometheus says of a query that it cannot run.
class PrometheusApi {
 public:
  explicit PrometheusApi(std::uint16_t port) : port_(port) {}

  // The reply's `data`.
  [[nodiscard]] nlohmann::json ask(const std::string& endpoint, const Labels& parameters = {}) const;
  [[nodiscard]] nlohmann::json query(const std::string& promql) const;
  // Over the last three minutes for a graph, and now for any other panel.
  [[nodiscard]] nlohmann::json run_target(const nlohmann::json& target, const Labels& chosen = {}) const;

 private:
  std::uint16_t port_;
};

}  // namespace tidemark::test
