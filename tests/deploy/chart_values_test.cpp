// Which values the Helm chart takes, and how it refuses the rest.
#include <fmt/core.h>

#include "deploy/chart.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;

TEST_F(Chart, AnEmptySectionIsOffAndAnEmptyListHasNoEntries) {
  const json by_default = installed_pod("{}").at("metadata");
  for (const char* values : {
           "kafka: {tls: null, sasl: null, properties: null, name: null}",
           "kafka: {tls: {enabled: null, caSecret: null}, sasl: {secret: null}}",
           "{groups: null, topics: null, extraArgs: null, clients: null, resources: null}",
           "{podLabels: null, podAnnotations: null, nodeSelector: null, tolerations: null, affinity: null}",
           "{serviceMonitor: null, prometheusRule: null, dashboards: null, networkPolicy: null}",
           "{shards: null, clusters: null, acls: null, probe: null}",
           "{shards: 1, probe: {enabled: false, create_topic: true}}",
           "serviceMonitor: {enabled: true, labels: null}",
           "networkPolicy: {enabled: true, metricsFrom: null}",
       }) {
    // It holds the pod's labels and the configuration's checksum.
    EXPECT_EQ(installed_pod(values).at("metadata"), by_default) << values;
  }
}

TEST_F(Chart, TakesValuesAtTheirLimits) {
  const std::string digest = "@sha256:" + std::string(64, 'a');
  const Pod pod(space, installed_pod(fmt::format(R"(
image: {{repository: "localhost:5000/team/tide_mark", tag: "0.1.0{}"}}
kafka: {{servers: ["127.0.0.1:1", "[::1]:65535"]}}
groups: [{{name: a, max_lag_time: 1ms}}, {{name: b, max_lag_time: 365d23h60m, max_lag: 1000000000000000}}]
topics: [{{name: a, expected_rate: 0.0001, marker_allowance: 0}}]
resources: {{requests: {{cpu: 0.5, memory: 134217728}}, limits: {{cpu: 1500m, memory: 0.5Gi}}}}
)",
                                                 digest)));
  EXPECT_EQ(pod.spec_of("tidemark").at("image"), "localhost:5000/team/tide_mark:0.1.0" + digest);
  must_run(in_image(pod.container("tidemark")) + Arguments{"--config.check"});
}

TEST_F(Chart, AWrongValueFailsTheInstallAndIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"image: {repository: ''}", "/image/repository"},
      {"image: {repository: null}", "missing property 'repository'"},
      {"image: {repository: 'tidemark:0.1.0'}", "/image/repository"},
      {"image: {repository: 'example.com/tidemark@sha256:abc'}", "/image/repository"},
      {"image: {tag: 'sha256:abc'}", "/image/tag"},
      {"enabled: false", "enabled: false has an effect only"},
      {"replicaCount: null", "missing property 'replicaCount'"},
      {"kafka: null", "missing property 'kafka'"},
      {"kafka: {servers: ['a:0']}", "/kafka/servers/0"},
      {"kafka: {servers: ['a:65536']}", "/kafka/servers/0"},
      {"kafka: {servers: []}", "/kafka/servers"},
      {"kafka: {servers: ['SSL://a:1']}", "/kafka/servers/0"},
      {"kafka: {server: ['a:1']}", "'server' not allowed"},
      {"serviceMonitor: {enable: true}", "'enable' not allowed"},
      {"resources: {limits: {memory: 1GB}}", "/resources/limits/memory"},
      {"resources: {limits: {memory: 512m}}", "/resources/limits/memory"},
      {"resources: {limits: {memory: 512}}", "/resources/limits/memory"},
      {"resources: {requests: {cpu: 20Mi}}", "/resources/requests/cpu"},
      {"serviceMonitor: {interval: 0s}", "/serviceMonitor/interval"},
      {"kafka: {tls: {enabled: true, caSecret: {name: My_CA}}}", "/kafka/tls/caSecret/name"},
      {"kafka: {sasl: {mechanism: PLAIN, secret: null}}", "kafka.sasl.secret.name"},
      {"clients: {enabled: true, tokenSecret: null}", "clients.tokenSecret.name"},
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
      {"groups: [{name: a, max_lag_time: 0s}]", "groups[0].max_lag_time"},
      {"groups: [{name: a, max_lag_time: 366d1s}]", "groups[0].max_lag_time"},
      {"groups: [{name: a, labels: {namespace: a}}]", "groups[0].labels.namespace"},
      {"groups: [{name: a, labels: {service: a}}]", "groups[0].labels.service"},
      {"groups: [{name: a, labels: {tidemark_role: a}}]", "groups[0].labels.tidemark_role"},
      {"topics: [{name: a, marker_allowance: 1.5}]", "/topics/0/marker_allowance"},
      {"topics: [{name: a, marker_allowance: 1000001}]", "/topics/0/marker_allowance"},
      {"groups: [{match: '*-backup'}]", "groups[0].match"},
      {"groups: [{name: a, labels: {severity: low}}]", "groups[0].labels.severity"},
      {"groups: [{name: a}, {name: a}]", "groups[1].name"},
      {"topics: [{name: a, partitions: 0}]", "/topics/0/partitions"},
      {"topics: [{name: a, replication_factor: 1.5}]", "/topics/0/replication_factor"},
      {"topics: [{name: a, config: {flush.ms: 9223372036854775807}}]", "/topics/0/config/flush.ms"},
      {"topics: [{name: a, config: {retention: {ms: 1}}}]", "/topics/0/config/retention"},
      {"acls: [{principal: a, operation: Alter, resource_type: cluster}]", "/acls/0/principal"},
      {"acls: [{principal: 'User:a', operation: [Eat], resource_type: cluster}]", "/acls/0/operation"},
      {"acls: [{principal: 'User:a', operation: Read, resource_type: topic}]", "acls[0].resource"},
      {"acls: [{principal: 'User:a', operation: Read, resource_type: topic, resource: a*}]",
       "/acls/0/resource"},
      {"probe: {createTopic: true}", "'createTopic' not allowed"},
      {"probe: {enabled: true, interval: 49ms}", "probe.interval"},
      {"probe: {enabled: true, timeout: 10m1s}", "probe.timeout"},
      {"prometheusRule: {dapr: 'yes'}", "/prometheusRule/dapr"},
      {"shards: 0", "/shards"},
      {"{shards: 2, replicaCount: 2}", "replicaCount: with shards"},
      {"clusters: [{name: a, servers: [a]}]", "kafka.servers: with clusters"},
      {"{kafka: {servers: []}, clusters: [{servers: [a]}]}", "missing property 'name'"},
      {"{kafka: {servers: []}, clusters: [{name: a, servers: []}]}", "/clusters/0/servers"},
      {"{kafka: {servers: []}, clusters: [{name: a, servers: [a]}], groups: [{name: a}]}",
       "groups: with clusters"},
      {"{kafka: {servers: []}, clusters: [{name: a, servers: [a]}, {name: a, servers: [b]}]}",
       "clusters[1].name"},
      {"{kafka: {servers: []}, clusters: [{name: a, servers: [a], properties: {sasl.password: x}}]}",
       "clusters[0].properties.sasl.password"},
      {"{kafka: {servers: []}, clusters: [{name: a, servers: [a], groups: [{match: '*'}]}]}",
       "clusters[0].groups[0].match"},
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
