// The Helm chart: installed on a real API server, and its pod run in the image against real Kafka.
#include <fmt/core.h>

#include <set>

#include "deploy/chart.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;

bool selects(const json& selector, const json& object) {
  const json& labels = object.at("metadata").at("labels");
  for (const auto& [name, value] : selector.items()) {
    if (labels.value(name, json()) != value) return false;
  }
  return true;
}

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
topics: [{{name: {}, expected_rate: 2.5, marker_allowance: 1000000}}]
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
  const std::string manifest = must_run(space.helm({"get", "manifest", "watch"}));
  EXPECT_THAT(manifest, HasSubstr("marker_allowance = 1"));
  EXPECT_THAT(manifest, Not(HasSubstr(password)));
}

TEST_F(Chart, DeclaresTopicsAndRightsAndRunsTheProbe) {
  const std::string topic = create_topic(2);
  const Pod pod(space, installed_pod(fmt::format(R"(
topics:
  - name: {}
    partitions: 3
    replication_factor: 1
    config:
      max.message.bytes: 1048588
      segment.ms: 604800000
      flush.ms: "9223372036854775807"
      min.cleanable.dirty.ratio: 0.5
      preallocate: true
      cleanup.policy: [delete]
acls: [{{principal: "User:nobody", operation: [Read, Write], resource_type: topic, resource: {}}}]
probe: {{enabled: true, topic: {}, interval: 100ms}}
)",
                                                 topic, topic, topic)));
  Exporter exporter = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(false));

  const Scrape scrape =
      exporter.wait_until("settings, rights and a record of the probe", [](const Scrape& now) {
        return now.value("kafka_topic_drift", {{"setting", "segment.ms"}}) &&
               now.find("kafka_acl_drift").size() == 2 && !now.find("kafka_probe_records_total").empty();
      });

  for (const char* setting :
       {"max.message.bytes", "segment.ms", "flush.ms", "min.cleanable.dirty.ratio", "cleanup.policy"})
    EXPECT_EQ(scrape.value("kafka_topic_drift", {{"setting", setting}}), 0) << setting;
  for (const char* setting : {"partitions", "preallocate"})
    EXPECT_EQ(scrape.value("kafka_topic_drift", {{"setting", setting}}), 1) << setting;
  EXPECT_THAT(must_run(space.helm({"get", "manifest", "watch"})), HasSubstr("\"segment.ms\" = 604800000\n"));
}

TEST_F(Chart, ShardsAreAStatefulSetWhosePodsSplitTheCluster) {
  const std::string topic = create_topic(2);
  installed_pod("{}");
  const Finished installed = install("{shards: 2, extraArgs: [--collect.interval=200ms]}");
  ASSERT_EQ(installed.status, 0) << installed.output;
  EXPECT_THAT(space.get("deployments").at("items"), testing::IsEmpty());
  const json set = space.get("statefulset/watch-tidemark").at("spec");
  EXPECT_EQ(set.at("replicas"), 2);
  EXPECT_EQ(space.get("service/" + set.value("serviceName", "")).at("spec").at("clusterIP"), "None");
  EXPECT_EQ(space.admit(installed_shard(0)).status, 0);

  std::size_t owners = 0;
  for (const int ordinal : {0, 1}) {
    const Pod pod(space, installed_shard(ordinal));
    Exporter exporter = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(false));
    exporter.wait_for("tidemark_kafka_up", {}, 1);
    const Scrape scrape = exporter.after_cycles();
    EXPECT_EQ(scrape.value("tidemark_shard_info", {{"shard", std::to_string(ordinal)}, {"shards", "2"}}), 1);
    owners += scrape.find("kafka_topic_partitions", {{"topic", topic}}).size();
  }
  EXPECT_EQ(owners, 1);
}

TEST_F(Chart, EveryShardIsScrapedOnceAndClientsReachOnlyTheFirst) {
  const Finished installed = install(R"(
shards: 3
clients: {enabled: true, tokenSecret: {name: kafka}}
serviceMonitor: {enabled: true}
networkPolicy: {enabled: true}
)");
  ASSERT_EQ(installed.status, 0) << installed.output;
  const json monitor = space.get("servicemonitor/watch-tidemark").at("spec").at("selector").at("matchLabels");
  const json services = space.get("services").at("items");
  const json policies = space.get("networkpolicies").at("items");
  const json for_clients = space.get("service/watch-tidemark").at("spec");
  EXPECT_EQ(for_clients.at("/ports/0/port"_json_pointer), 9309);

  for (const int ordinal : {0, 1, 2}) {
    SCOPED_TRACE(ordinal);
    const json pod = installed_shard(ordinal);
    std::multiset<std::string> scraped;
    for (const json& service : services) {
      if (!selects(monitor, service) || !selects(service.at("spec").at("selector"), pod)) continue;
      for (const json& port : service.at("spec").at("ports")) scraped.insert(port.value("name", ""));
    }
    std::set<std::string> admitted;
    for (const json& policy : policies) {
      if (!selects(policy.at("/spec/podSelector/matchLabels"_json_pointer), pod)) continue;
      for (const json& rule : policy.at("spec").at("ingress"))
        admitted.insert(rule.at("ports").at(0).value("port", ""));
    }
    EXPECT_THAT(scraped, testing::ElementsAre("metrics"));
    EXPECT_TRUE(admitted.contains("metrics"));
    EXPECT_EQ(admitted.contains("clients"), ordinal == 0);
    EXPECT_EQ(selects(for_clients.at("selector"), pod), ordinal == 0);
  }
}

TEST_F(Chart, EachOfSeveralClustersHasItsOwnSecretsAndFilters) {
  const std::string topic = create_topic(2);
  for (const auto& [name, secret] :
       {std::pair<std::string, std::string>{"right", password}, {"wrong", "other"}}) {
    must_run(space.kubectl({"create", "secret", "generic", name, "--from-literal=username=monitor",
                            "--from-literal=password=" + secret, "--from-file=ca.crt=" + kafka().ca_file()}));
  }
  const Pod pod(space, installed_pod(fmt::format(R"(
kafka: {{servers: []}}
clusters:
  - name: locked
    servers: ["{0}"]
    tls: {{enabled: true, caSecret: {{name: wrong}}}}
    sasl: {{mechanism: SCRAM-SHA-512, secret: {{name: wrong}}}}
  - name: open
    servers: ["{0}"]
    tls: {{enabled: true, caSecret: {{name: right}}}}
    sasl: {{mechanism: SCRAM-SHA-512, secret: {{name: right}}}}
    topic: {{filter: "^{1}$"}}
    group: {{max_partitions: 2000000}}
    topics: [{{name: {1}, partitions: 2}}]
)",
                                                 kafka().address(Listener::sasl_ssl), topic)));
  Exporter exporter = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(false));

  exporter.wait_for("tidemark_kafka_up", {{"kafka_cluster", "locked"}}, 0);
  const Scrape scrape =
      exporter.wait_for("kafka_topic_drift", {{"kafka_cluster", "open"}, {"setting", "partitions"}}, 0);

  EXPECT_EQ(scrape.find("kafka_topic_partitions").size(), 1);
  EXPECT_EQ(scrape.value("tidemark_kafka_up", {{"kafka_cluster", "locked"}}), 0);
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

TEST_F(Chart, TakesOnlyTheRulesFilesOfTheAlertsDirectory) {
  const std::string chart = unpacked_in("copy");
  dir.write("copy/tidemark/alerts/other.yml", "groups: [{name: stray, rules: [{record: a, expr: up}]}]");
  const Finished installed = install("prometheusRule: {enabled: true}", chart);
  ASSERT_EQ(installed.status, 0) << installed.output;
  EXPECT_THAT(space.get("prometheusrule/watch-tidemark").dump(), Not(HasSubstr(R"("stray")")));
}

TEST_F(Chart, AddsDaprsRulesWhenAskedTo) {
  const auto rules = [&](const std::string& values) {
    installed_pod(values);
    return space.get("prometheusrule/watch-tidemark").dump();
  };
  EXPECT_THAT(rules("prometheusRule: {enabled: true}"), Not(HasSubstr("dapr_component_pubsub")));
  EXPECT_THAT(rules("prometheusRule: {enabled: true, dapr: true}"),
              testing::AllOf(HasSubstr("dapr_component_pubsub"), HasSubstr("KafkaHighErrorRate")));
}

TEST_F(Chart, AsASubchartIsSwitchedByEnabled) {
  unpacked_in("parent/charts");
  dir.write("parent/Chart.yaml",
            "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: tidemark, version: '*', "
            "condition: tidemark.enabled}]}");
  const auto deployments = [&](bool enabled) {
    const Finished installed = install(
        fmt::format("tidemark: {{enabled: {}, image: {{repository: a}}, kafka: {{servers: [a]}}}}", enabled),
        dir.path("parent"));
    EXPECT_EQ(installed.status, 0) << installed.output;
    return space.get("deployments").at("items").size();
  };
  EXPECT_EQ(deployments(false), 0);
  EXPECT_EQ(deployments(true), 1);
}

TEST_F(Chart, AnyReleaseNameGivesAValidService) {
  const std::vector<std::pair<std::string, std::string>> names = {
      {"1kafka", "tidemark-1kafka"}, {"kafka.prod", "kafka-prod-tidemark"}, {"tidemark", "tidemark"}};
  for (const auto& [release, service] : names) {
    must_run(space.helm({"install", release, source_path("deploy/helm/tidemark"), "--set",
                         "image.repository=a,kafka.servers={a}"}));
    EXPECT_EQ(space.get("service/" + service).at("spec").at("selector").at("app.kubernetes.io/instance"),
              release);
  }
}

TEST_F(Chart, MakesLinksOfTheRunbooks) {
  installed_pod("prometheusRule: {enabled: true, runbookBaseUrl: 'https://git.example.com/tidemark/'}");
  EXPECT_THAT(space.get("prometheusrule/watch-tidemark").dump(),
              HasSubstr(R"("https://git.example.com/tidemark/docs/runbooks/TidemarkDown.md")"));
}

}  // namespace
}  // namespace tidemark::test
