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

class Sidecar : public testing::Test {
 protected:
  // The example's Kafka is replaced with ours.
  void apply(const std::string& kustomization) {
    std::string yaml = must_run({kubernetes_tool("kubectl"), "kustomize", kustomization});
    RE2::GlobalReplace(&yaml, "kafka:9092", kafka().address());
    space.apply(yaml);
  }

  // Applies a component to the example's Deployment, and to a busier one with and without the label.
  void apply_component(const std::string& variant) {
    dir.write("todo-app.yaml", read_file(source_path("deploy/sidecar/example/deployment.yaml")));
    dir.write("others.yaml", R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: busy, labels: {tidemark-sidecar: "true"}}
spec:
  selector: {matchLabels: {app: busy}}
  template:
    metadata: {labels: {app: busy}}
    spec:
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: migrate, image: a, securityContext: &safe {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      containers:
        - {name: web, image: a, env: [{name: OWN, value: x}], volumeMounts: [{name: own, mountPath: /own}], securityContext: *safe}
        - {name: proxy, image: b, securityContext: *safe}
      volumes: [{name: own, emptyDir: {}}]
)");
    std::string unlabelled = read_file(dir.path("others.yaml"));
    RE2::Replace(&unlabelled, R"(\{name: busy, labels: .*)", "{name: left-alone}");
    dir.write("unlabelled.yaml", unlabelled);
    const auto component = std::filesystem::relative(source_path("deploy/sidecar/" + variant), dir.path());
    dir.write("kustomization.yaml",
              "resources: [todo-app.yaml, others.yaml, unlabelled.yaml]\ncomponents: [" + component.string() +
                  "]\n");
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
    const Process workload(in_image(application));
    return sidecar.wait_until("the workload's reports", [&](const Scrape& scrape) {
      return scrape.value("kafka_producer_records_sent_total", {{"application", "todo-app"}}) > 0 &&
             and_until(scrape);
    });
  }

  TempDir dir;
  Namespace space;
};

TEST_F(Sidecar, TheExampleReportsItsClientsAndItsOwnGroupsLag) {
  const std::string other_group = group_at(create_topic(), {{0, 0}});
  apply(source_path("deploy/sidecar/example"));

  const Scrape scrape = run_todo_app([](const Scrape& latest) {
    return latest.value("kafka_consumer_lag", of("todo-app-consumer-group", "task.created")).has_value();
  });

  EXPECT_EQ(scrape.value("kafka_client_instances", {{"source", "plugin"}}), 4);
  EXPECT_THAT(scrape.text(), Not(HasSubstr(other_group)));
  EXPECT_EQ(scrape.value("tidemark_kafka_requests_total", {{"api", "DescribeLogDirs"}}), absent);
}

TEST_F(Sidecar, IsNativeAndKeepsWhatTheDeploymentHad) {
  apply_component("native");
  const json pod = pod_of("busy").at("spec");

  EXPECT_THAT(names(pod.at("initContainers")), ElementsAre("tidemark", "tidemark-plugin", "migrate"));
  EXPECT_EQ(pod.at("/initContainers/0/restartPolicy"_json_pointer), "Always");
  EXPECT_THAT(names(pod.at("containers")), ElementsAre("web", "proxy"));
  EXPECT_THAT(names(pod.at("/containers/0/env"_json_pointer)), ElementsAre("TIDEMARK_APPLICATION", "OWN"));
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
