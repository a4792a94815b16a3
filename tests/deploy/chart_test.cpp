// The Helm chart: installed on a real API server, and its pod run in the image against real Kafka.
#include <fmt/core.h>

#include "deploy/kubernetes.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;

class Chart : public testing::Test {
 protected:
  Finished install(const std::string& values,
                   const std::string& chart = source_path("deploy/helm/tidemark")) {
    const std::string least = dir.write(
        "least.yaml",
        fmt::format("{{image: {{repository: tidemark}}, kafka: {{servers: ['{}']}}}}", kafka().address()));
    return run(space.helm(
        {"upgrade", "--install", "watch", chart, "-f", least, "-f", dir.write("values.yaml", values)}));
  }

  json installed_pod(const std::string& values) {
    const Finished installed = install(values);
    if (installed.status != 0) throw std::runtime_error(installed.output);
    return space.get("deployment/watch-tidemark").at("spec").at("template");
  }

  TempDir dir;
  Namespace space;
};

TEST_F(Chart, WithTheLeastValuesWatchesKafka) {
  const std::string topic = create_topic(2);
  const Pod pod(space, installed_pod("{}"));
  Exporter exporter = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(false));

  exporter.wait_for("kafka_topic_partitions", {{"topic", topic}}, 2);

  for (const char* probe : {"livenessProbe", "readinessProbe"}) {
    EXPECT_EQ(http_get(exporter.url(pod.spec_of("tidemark").at(probe).at("httpGet").at("path"))).status, 200);
  }
  EXPECT_THAT(space.get("servicemonitors,prometheusrules,networkpolicies").at("items"), testing::IsEmpty());
}

TEST_F(Chart, LogsInWithExistingSecretsAndTakesDeclarationsAndReports) {
  const std::string topic = create_topic();
  produce(topic, 0, 10);
  const std::string group = group_at(topic, {{0, 3}});
  must_run(space.kubectl({"create", "secret", "generic", "kafka", "--from-literal=username=monitor",
                          std::string("--from-literal=pw=") + password,
                          "--from-file=ca.crt=" + kafka().ca_file(), "--from-literal=token=open-sesame"}));
  const Pod pod(space, installed_pod(fmt::format(R"(
kafka:
  servers: ["{}"]
  name: production
  tls: {{enabled: true, caSecret: {{name: kafka}}}}
  sasl: {{mechanism: SCRAM-SHA-512, secret: {{name: kafka, passwordKey: pw}}}}
  properties: {{socket.timeout.ms: 30000, socket.keepalive.enable: true}}
groups: [{{name: {}, max_lag: 5000000, labels: {{team: 'a "b"'}}}}, {{match: 'tmp-\d+', alert: false}}]
topics: [{{name: {}, expected_rate: 2.5}}]
clients: {{enabled: true, tokenSecret: {{name: kafka}}}}
extraArgs: ["--topic.filter=^{}$"]
)",
                                                 kafka().address(Listener::sasl_ssl), group, topic, topic)));
  Exporter exporter = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(true));

  const Scrape scrape = exporter.wait_for("kafka_topic_compacted", {{"kafka_cluster", "production"}}, 0);

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(group, topic)), 7);
  EXPECT_EQ(scrape.value("kafka_consumergroup_lag_limit"), 5'000'000);
  EXPECT_EQ(scrape.value("kafka_consumergroup_declared_info", {{"team", "a \"b\""}}), 1);
  EXPECT_EQ(scrape.value("kafka_topic_expected_messages_per_second"), 2.5);
  EXPECT_EQ(scrape.find("kafka_topic_partitions").size(), 1);
  const std::string report = R"({"version":1,"clients":[]})";
  EXPECT_EQ(http_post(exporter.clients_url("/v1/reports"), report).status, 401);
  EXPECT_EQ(
      http_post(exporter.clients_url("/v1/reports"), report, {"Authorization: Bearer open-sesame"}).status,
      200);
  EXPECT_THAT(must_run(space.helm({"get", "manifest", "watch"})), Not(HasSubstr(password)));
}

TEST_F(Chart, PassesTheRestrictedPodSecurityLevel) {
  json pod = installed_pod(
      "{nodeSelector: {zone: a}, tolerations: [{operator: Exists}], podLabels: {a: b}, imagePullSecrets: "
      "[{name: pull}]}");
  const Finished admitted = space.admit(pod);
  EXPECT_EQ(admitted.status, 0) << admitted.output;
  EXPECT_EQ(pod.at("/spec/nodeSelector/zone"_json_pointer), "a");
  pod.at("spec").erase("securityContext");
  EXPECT_THAT(space.admit(pod).output, HasSubstr("violates PodSecurity"));
}

TEST_F(Chart, AChangedConfigurationRollsThePod) {
  const auto checksum = [&](const std::string& values) {
    return installed_pod(values).at("/metadata/annotations/checksum~1config"_json_pointer);
  };
  const json first = checksum("{}");
  EXPECT_EQ(checksum("replicaCount: 2"), first);
  EXPECT_NE(checksum("groups: [{name: billing}]"), first);
}

TEST_F(Chart, PackagedItCarriesTheRepositorysOwnRulesAndDashboards) {
  must_run(
      space.helm({"package", source_path("deploy/helm/tidemark"), "--destination", dir.path("package")}));
  const Finished installed = install(R"(
serviceMonitor: {enabled: true, labels: {release: prometheus}}
prometheusRule: {enabled: true}
dashboards: {enabled: true}
networkPolicy: {enabled: true, metricsFrom: [{namespaceSelector: {matchLabels: {name: monitoring}}}]}
)",
                                     std::filesystem::directory_iterator(dir.path("package"))->path());
  ASSERT_EQ(installed.status, 0) << installed.output;
  EXPECT_THAT(installed.output, Not(HasSubstr("Warning")));

  json groups = json::array();
  for (const auto& file : source_files("alerts", ".rules.yml")) {
    // kubectl serves as the YAML parser.
    const std::string document =
        "apiVersion: example.com/v1\nkind: Rules\nmetadata: {name: rules}\n" + read_file(file);
    const json parsed =
        json::parse(must_run(space.kubectl({"label", "--local", "-f", "-", "a=b", "-o", "json"}), document))
            .at("groups");
    groups.insert(groups.end(), parsed.begin(), parsed.end());
  }
  EXPECT_EQ(space.get("prometheusrule/watch-tidemark").at("spec").at("groups"), groups);
  for (const auto& file : source_files("dashboards", ".json")) {
    const json config_map = space.get("configmap/watch-tidemark-" + file.stem().string());
    EXPECT_EQ(config_map.at("data").at("tidemark-" + file.filename().string()), read_file(file));
    EXPECT_EQ(config_map.at("metadata").at("labels").at("grafana_dashboard"), "1");
  }

  const json monitor = space.get("servicemonitor/watch-tidemark").at("spec");
  const json service = space.get("service/watch-tidemark");
  for (const auto& [name, value] : monitor.at("selector").at("matchLabels").items())
    EXPECT_EQ(service.at("metadata").at("labels").at(name), value);
  EXPECT_EQ(monitor.at("/endpoints/0/port"_json_pointer), service.at("/spec/ports/0/name"_json_pointer));
  EXPECT_EQ(space.get("networkpolicy/watch-tidemark").at("/spec/ingress/0/from"_json_pointer).size(), 1);
}

TEST_F(Chart, MakesLinksOfTheRunbooks) {
  installed_pod("prometheusRule: {enabled: true, runbookBaseUrl: 'https://git.example.com/tidemark/'}");
  EXPECT_THAT(space.get("prometheusrule/watch-tidemark").dump(),
              HasSubstr(R"("https://git.example.com/tidemark/docs/runbooks/TidemarkDown.md")"));
}

TEST_F(Chart, AWrongValueFailsTheInstallAndIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"image: {repository: ''}", "/image/repository"},
      {"kafka: {servers: []}", "/kafka/servers"},
      {"kafka: {servers: ['SSL://a:1']}", "/kafka/servers/0"},
      {"kafka: {server: ['a:1']}", "'server' not allowed"},
      {"serviceMonitor: {enable: true}", "'enable' not allowed"},
      {"resources: {limits: {memory: 1GB}}", "/resources/limits/memory"},
      {"kafka: {sasl: {mechanism: GSSAPI}}", "/kafka/sasl/mechanism"},
      {"kafka: {sasl: {mechanism: PLAIN}}", "kafka.sasl.secret.name"},
      {"kafka: {sasl: {secret: {name: s}}}", "kafka.sasl.mechanism"},
      {"kafka: {tls: {caSecret: {name: s}}}", "kafka.tls.enabled"},
      {"kafka: {properties: {sasl.password: x}}", "kafka.properties.sasl.password"},
      {"kafka: {properties: {ssl.cipher.suites: x}}", "kafka.tls.enabled"},
      {"clients: {enabled: true}", "clients.tokenSecret.name"},
      {"{clients: {enabled: true, tokenSecret: {name: s}}, replicaCount: 2}", "replicaCount"},
      {"groups: [{name: a, maxLag: 5}]", "'maxLag' not allowed"},
      {"groups: [{name: a, max_lag_time: '5'}]", "/groups/0/max_lag_time"},
      {"groups: [{match: '*-backup'}]", "groups[0].match"},
      {"groups: [{name: a, labels: {severity: low}}]", "groups[0].labels.severity"},
      {"groups: [{name: a}, {name: a}]", "groups[1].name"},
  };
  for (const auto& [values, name] : mistakes) {
    const Finished refused = install(values);
    EXPECT_NE(refused.status, 0) << values;
    EXPECT_THAT(refused.output, HasSubstr(name)) << values;
  }
  EXPECT_THAT(space.get("deployments").at("items"), testing::IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
