// What most end-to-end tests start from.
#pragma once

#include <gmock/gmock.h>

#include "support/exporter.hpp"
#include "support/kafka.hpp"
#include "support/traffic.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

using testing::DoubleNear;
using testing::Gt;
using testing::HasSubstr;
using testing::Not;
using testing::Optional;

inline constexpr std::nullopt_t absent = std::nullopt;

inline Kafka& kafka() { return Kafka::shared(); }

inline Labels of(const std::string& group, const std::string& topic) {
  return {{"consumergroup", group}, {"topic", topic}};
}

inline Labels of(const std::string& group, const std::string& topic, int partition) {
  return {{"consumergroup", group}, {"topic", topic}, {"partition", std::to_string(partition)}};
}

inline std::optional<double> success(const Scrape& scrape, const std::string& collector) {
  return scrape.value("tidemark_collector_success", {{"collector", collector}});
}

// What `promtool check metrics` has to say, which includes any error in parsing.
inline std::string promtool_findings(const Scrape& scrape) {
  const Finished check =
      run({build_path("tools/prometheus/usr/bin/promtool"), "check", "metrics"}, scrape.text());
  if (check.status != 0 && check.status != 3)
    throw std::runtime_error("promtool refuses the scrape: " + check.output);
  return check.output;
}

}  // namespace tidemark::test
