// Twenty exporters of one cluster, as sidecars that watch their group's lag are, must read as one.
#include <fmt/core.h>
#include <re2/re2.h>

#include "support/prometheus.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;

// Label sets and their values, without the time.
std::map<json, std::string> values(const json& result) {
  std::map<json, std::string> found;
  for (const json& series : result) found[series.at("metric")] = series.at("value").at(1);
  return found;
}

void expect_alike(const std::map<json, std::string>& twenty, const std::map<json, std::string>& one,
                  const std::string& query) {
  if (!RE2::PartialMatch(query, "(lag|uncertainty|stalled|margin)_seconds")) {
    EXPECT_EQ(twenty, one);
    return;
  }
  // These move with the clock, and the jobs scrape at different moments.
  ASSERT_EQ(twenty.size(), one.size());
  for (const auto& [labels, value] : one) EXPECT_LE(std::stod(twenty.at(labels)), 5 * std::stod(value));
}

// Job "one" scrapes the exporter once, and job "twenty" under twenty names.
std::string configuration(const Exporter& exporter) {
  std::string text = fmt::format(
      "global: {{scrape_interval: 1s, evaluation_interval: 1s}}\nrule_files: ['{}']\nscrape_configs:\n",
      source_path("alerts/*.rules.yml"));
  for (const auto& [job, count] : {std::pair{"one", 1}, {"twenty", 20}}) {
    text += fmt::format("- job_name: {}\n  static_configs:\n", job);
    for (int i = 0; i < count; ++i)
      text += fmt::format("  - {{targets: ['{}'], labels: {{instance: pod-{}}}}}\n",
                          loopback(exporter.port()), i);
  }
  return text;
}

TEST(Replicas, MultiplyNoPanelAndNoRule) {
  const std::string topic = create_topic(2, 2);
  produce(topic, 0, 1500);
  const std::string group = group_at(topic, {{0, 100}, {1, 0}});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--group.filter=" + group,
                     "--metrics.exclude=errors_total"});
  exporter.wait_until("every family", [](const Scrape& scrape) {
    return scrape.value("kafka_consumer_records_consumed_rate") &&
           scrape.value("kafka_topic_retention_seconds") && scrape.value("kafka_topic_size_bytes");
  });
  TempDir dir;
  const std::uint16_t port = free_port();
  const Process server({build_path("tools/prometheus/usr/bin/prometheus"),
                        "--config.file=" + dir.write("prometheus.yml", configuration(exporter)),
                        "--storage.tsdb.path=" + dir.path("data"), "--web.listen-address=" + loopback(port)});
  const PrometheusApi prometheus(port);
  await("every target, twice", [&] {
    return http_get("http://" + loopback(port) + "/-/ready").status == 200 &&
           prometheus.query("count_over_time(kafka_brokers[1h]) > 2").size() == 21;
  });

  int with_data = 0;
  for (const json& dashboard : dashboards()) {
    for (const json& panel : dashboard.at("panels")) {
      for (const json& target : panel.at("targets")) {
        const auto seen_by = [&](const char* job) {
          return values(prometheus.query(interpolated(target.at("expr"), {{"job", job}})));
        };
        SCOPED_TRACE(panel.at("title"));
        expect_alike(seen_by("twenty"), seen_by("one"), target.at("expr"));
        with_data += seen_by("one").empty() ? 0 : 1;
      }
    }
  }
  EXPECT_GT(with_data, 15);
  EXPECT_EQ(prometheus.query("group_topic:kafka_consumergroup_backlog_records:max == 1400").size(), 1);
  EXPECT_EQ(prometheus.query(R"(ALERTS{alertname="KafkaHighConsumerLag"})").size(), 1);
}

}  // namespace
}  // namespace tidemark::test
