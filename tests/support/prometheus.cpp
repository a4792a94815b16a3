#include "support/prometheus.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "support/files.hpp"
#include "support/net.hpp"

namespace tidemark::test {

using nlohmann::json;

std::vector<json> dashboards() {
  std::vector<json> all;
  for (const auto& file : source_files("dashboards", ".json")) all.push_back(json::parse(read_file(file)));
  return all;
}

std::string interpolated(std::string query, const Labels& chosen) {
  RE2::GlobalReplace(&query, R"(\$__rate_interval)", "20s");
  RE2::GlobalReplace(&query, R"(\$__range)", "1h");
  for (const auto& [name, value] : chosen) RE2::GlobalReplace(&query, "\\$" + name, value);
  RE2::GlobalReplace(&query, R"(\$\w+)", ".*");
  return query;
}

json PrometheusApi::ask(const std::string& endpoint, const Labels& parameters) const {
  std::string url = fmt::format("http://{}/api/v1/{}?", loopback(port_), endpoint);
  for (const auto& [name, value] : parameters) {
    url += name + "=";
    for (const char byte : value) url += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    url += "&";
  }
  const HttpReply reply = http_get(url);
  if (reply.status != 200) throw std::runtime_error(reply.body + "\n" + json(parameters).dump());
  return json::parse(reply.body).at("data");
}

json PrometheusApi::query(const std::string& promql) const {
  return ask("query", {{"query", promql}}).at("result");
}

json PrometheusApi::run_target(const json& target, const Labels& chosen) const {
  const std::string promql = interpolated(target.at("expr"), chosen);
  if (target.value("instant", false)) return query(promql);
  const std::time_t now = std::time(nullptr);
  return ask("query_range", {{"query", promql},
                             {"start", std::to_string(now - 180)},
                             {"end", std::to_string(now)},
                             {"step", "2"}})
      .at("result");
}

}  // namespace tidemark::test
