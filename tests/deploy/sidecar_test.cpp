// The sidecar: applied on a real API server, and its pod run in the image against real Kafka.
#include <re2/re2.h>

#include "deploy/kubernetes.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;

Arguments names(const json& items) {
  Arguments found;
  for (const json& item : items) found.push_back(item.at("name"));
  return found;
}

std::string first_block_with(const std::string& part, const std::string& language) {
  for (const std::string& block : code_blocks(read_file(source_path("docs/deployment.md")), language)) {
    if (block.find(part) != std::string::npos) return block;
  }
  throw std::runtime_error("docs/deployment.md has no code block with " + part);
}

class Sidecar : public testing::Test {
 protected:
  // The example's Kafka is replaced with ours.
  void apply(const std::string& kustomization) {
    std::string yaml = must_run({kubernetes_tool("kubectl"), "kustomize", kustomization});
    RE2::GlobalReplace(&yaml, "kafka:9092", kafka().address());
    space.apply(yaml);
  }

  // Kustomize takes no absolute path.
  [[nodiscard]] std::string path_to(const std::string& variant) const {
    return std::filesystem::relative(source_path("deploy/sidecar/" + variant), dir.path()).string();
  }

  // Applies a component to the example's Deployment, and to a busier one with and without the label.
  void apply_component(const std::string& variant, const std::string& busy_env = "[{name: OWN, value: x}]") {
    dir.write("todo-app.yaml", read_file(source_path("deploy/sidecar/example/deployment.yaml")));
    dir.write("others.yaml", R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: busy, labels: {tidemark-sidecar: "true"}}
spec:
  selector: {matchLabels: {app: busy}}
  template:
    metadata: {labels: {app: busy}}
    spec:
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: migrate, image: a, securityContext: &safe {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      containers:
        - {name: web, image: a, env: )" +
                                 busy_env +
                                 R"(, volumeMounts: [{name: own, mountPath: /own}], securityContext: *safe}
        - {name: proxy, image: b, securityContext: *safe}
      volumes: [{name: own, emptyDir: {}}]
)");
    std::string unlabelled = read_file(dir.path("others.yaml"));
    RE2::Replace(&unlabelled, R"(\{name: busy, labels: .*)", "{name: left-alone}");
    dir.write("unlabelled.yaml", unlabelled);
    dir.write(
        "kustomization.yaml",
        "resources: [todo-app.yaml, others.yaml, unlabelled.yaml]\ncomponents: [" + path_to(variant) + "]\n");
    apply(dir.path());
  }

  [[nodiscard]] json pod_of(const std::string& deployment) const {
    return space.get("deployment/" + deployment).at("spec").at("template");
  }

  // Starts the containers in the kubelet's order, and returns a scrape once the workload's reports have
  // arrived.
  Scrape run_todo_app(const std::function<bool(const Scrape&)>& and_until) {
    const json pod_template = pod_of("todo-app");
    const Finished admitted = space.admit(pod_template);
    EXPECT_EQ(admitted.status, 0) << admitted.output;
    const Pod pod(space, pod_template);
    Exporter sidecar = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(true));
    must_run(in_image(pod.container("tidemark-plugin")));
    Container application = pod.container("todo-app");
    application.environment["TIDEMARK_URL"] = sidecar.clients_url();
    // Killed consumers hold their partitions until their sessions time out, so no two runs share a group.
    application.arguments.push_back("group.id=" + group);
    const Process workload(in_image(application));
    return sidecar.wait_until("the workload's reports", [&](const Scrape& scrape) {
      return scrape.value("kafka_producer_records_sent_total", {{"application", "todo-app"}}) > 0 &&
             and_until(scrape);
    });
  }

  std::string group = unique_name("todo-app-consumer-group");
  TempDir dir;
  Namespace space;
};

TEST_F(Sidecar, TheExampleReportsItsClientsAndItsOwnGroupsLag) {
  const std::string other_group = group_at(create_topic(), {{0, 0}});
  apply(source_path("deploy/sidecar/example"));

  const Scrape scrape = run_todo_app([&](const Scrape& latest) {
    return latest.value("kafka_consumer_lag", of(group, "task.created")).has_value() &&
           latest.value("kafka_client_instances", {{"source", "plugin"}}) == 4;
  });

  EXPECT_THAT(scrape.text(), Not(HasSubstr(other_group)));
  for (const char* api : {"DescribeLogDirs", "DescribeConfigs"})
    EXPECT_EQ(scrape.value("tidemark_kafka_requests_total", {{"api", api}}), absent) << api;
  for (const char* collector : {"sizes", "settings", "share_lag"})
    EXPECT_EQ(success(scrape, collector), absent) << collector;
  EXPECT_EQ(scrape.value("kafka_topic_open_transaction_records"), absent);
}

TEST_F(Sidecar, LogsInWithAPrivateCaAsTheDocsSay) {
  must_run(space.kubectl({"create", "secret", "generic", "tidemark-sidecar",
                          "--from-literal=KAFKA_USERNAME=monitor",
                          std::string("--from-literal=KAFKA_PASSWORD=") + password,
                          "--from-file=KAFKA_CA=" + kafka().ca_file()}));
  dir.write("tidemark.toml", first_block_with("ssl.ca.pem", "toml"));
  dir.write(
      "kustomization.yaml",
      "resources: [" + path_to("example") + "]\n" +
          "configMapGenerator: [{name: tidemark-sidecar, behavior: replace, files: [tidemark.toml]}]\n");
  apply(dir.path());
  const Pod pod(space, pod_of("todo-app"));
  Exporter sidecar = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(true) +
                                          Arguments{"--kafka.server=" + kafka().address(Listener::sasl_ssl)});

  sidecar.wait_for("tidemark_kafka_up", {}, 1);
}

TEST_F(Sidecar, TheDocsKustomizationServesADeploymentThatNamesItsNamespace) {
  std::string deployment = read_file(source_path("deploy/sidecar/example/deployment.yaml"));
  ASSERT_TRUE(RE2::Replace(&deployment, "\nmetadata:\n", "\nmetadata:\n  namespace: shop\n"));
  dir.write("deployment.yaml", deployment);
  std::string kustomization = first_block_with("components:", "yaml");
  ASSERT_TRUE(RE2::Replace(&kustomization, "tidemark/deploy/sidecar/native", path_to("native")));
  dir.write("kustomization.yaml", kustomization);

  const std::string yaml = must_run({kubernetes_tool("kubectl"), "kustomize", dir.path()});

  EXPECT_TRUE(RE2::PartialMatch(yaml, R"(configMap:\s+name: tidemark-sidecar-\w+)")) << yaml;
  EXPECT_EQ(occurrences(yaml, "namespace: shop"), 3);
  EXPECT_EQ(occurrences(yaml, "release: kube-prometheus-stack"), 1);
}

TEST_F(Sidecar, TheApplicationsOwnNameWinsAndKeepsItsPlace) {
  const char* as_a_value =
      R"json([{"name": "OWN", "value": "x"}, )json"
      R"json({"name": "TIDEMARK_APPLICATION", "value": "$(OWN)"}, {"name": "LAST", "value": "z"}])json";
  const char* as_a_reference =
      R"([{"name": "TIDEMARK_APPLICATION", "valueFrom": {"configMapKeyRef": {"name": "a", "key": "b"}}}])";
  for (const char* env : {as_a_value, as_a_reference}) {
    apply_component("native", env);
    EXPECT_EQ(pod_of("busy").at("/spec/containers/0/env"_json_pointer), json::parse(env));
  }
}

TEST_F(Sidecar, RunsAsTheImagesUserWhateverThePodsIs) {
  apply_component("native");
  const Pod pod(space, pod_of("busy"));
  const int user = std::stoi(image_config().at("User").get<std::string>());
  for (const char* container : {"tidemark", "tidemark-plugin"})
    EXPECT_EQ(pod.spec_of(container).at("securityContext").at("runAsUser"), user) << container;
  EXPECT_FALSE(pod.spec_of("web").at("securityContext").contains("runAsUser"));
}

TEST_F(Sidecar, IsNativeAndKeepsWhatTheDeploymentHad) {
  apply_component("native");
  const json pod = pod_of("busy").at("spec");

  EXPECT_THAT(names(pod.at("initContainers")), ElementsAre("tidemark", "tidemark-plugin", "migrate"));
  EXPECT_EQ(pod.at("/initContainers/0/restartPolicy"_json_pointer), "Always");
  EXPECT_THAT(names(pod.at("containers")), ElementsAre("web", "proxy"));
  EXPECT_THAT(names(pod.at("/containers/0/env"_json_pointer)), ElementsAre("OWN", "TIDEMARK_APPLICATION"));
  EXPECT_THAT(names(pod.at("/containers/0/volumeMounts"_json_pointer)),
              ElementsAre("tidemark-plugin", "own"));
  EXPECT_THAT(pod_of("left-alone").dump(), Not(HasSubstr("tidemark")));

  const json monitor = space.get("podmonitor/tidemark-sidecar").at("spec");
  for (const auto& [name, value] : monitor.at("selector").at("matchLabels").items())
    EXPECT_EQ(pod_of("busy").at("metadata").at("labels").at(name), value);
  EXPECT_EQ(monitor.at("/podMetricsEndpoints/0/port"_json_pointer),
            pod.at("/initContainers/0/ports/0/name"_json_pointer));
}

TEST_F(Sidecar, Before129IsAnOrdinaryContainerAndByDefaultWatchesNoCluster) {
  apply_component("before-1.29");
  const json pod = pod_of("busy").at("spec");
  EXPECT_THAT(names(pod.at("initContainers")), ElementsAre("tidemark-plugin", "migrate"));
  EXPECT_THAT(names(pod.at("containers")), ElementsAre("web", "proxy", "tidemark"));
  EXPECT_FALSE(pod.at("/containers/2"_json_pointer).contains("restartPolicy"));

  const Scrape scrape = run_todo_app([](const Scrape& latest) {
    return latest.value("kafka_consumer_records_consumed_rate", {{"source", "client"}}) > 0;
  });

  EXPECT_EQ(scrape.value("tidemark_kafka_up"), absent);
}

TEST_F(Sidecar, KafkaTroubleFailsNoProbe) {
  apply(source_path("deploy/sidecar/example"));
  const Pod pod(space, pod_of("todo-app"));
  Exporter sidecar = Exporter::started_by(in_image(pod.container("tidemark")) + on_free_ports(true) +
                                          Arguments{"--kafka.server=" + loopback(free_port())});
  sidecar.wait_for("tidemark_collector_success", {{"collector", "metadata"}}, 0);

  const json spec = pod.spec_of("tidemark");
  EXPECT_EQ(http_get(sidecar.url(spec.at("/livenessProbe/httpGet/path"_json_pointer))).status, 200);
  EXPECT_FALSE(spec.contains("readinessProbe"));
}

}  // namespace
}  // namespace tidemark::test
