#include "deploy/kubernetes.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "support/net.hpp"
#include "support/traffic.hpp"
#include "support/wait.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;

class ApiServer {
 public:
  ApiServer() {
    const std::string etcd = "http://" + loopback(free_port());
    const std::string peer = "http://" + loopback(free_port());
    etcd_.emplace(Arguments{kubernetes_tool("etcd"), "--data-dir=" + dir_.path("etcd"),
                            "--listen-client-urls=" + etcd, "--advertise-client-urls=" + etcd,
                            "--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer,
                            "--initial-cluster=default=" + peer});
    const std::uint16_t port = free_port();
    const std::string key = dir_.path("accounts.key");
    must_run({"openssl", "genrsa", "-out", key, "2048"});
    server_.emplace(
        Arguments{kubernetes_tool("kube-apiserver"), "--etcd-servers=" + etcd, "--bind-address=127.0.0.1",
                  "--advertise-address=127.0.0.1", fmt::format("--secure-port={}", port),
                  "--cert-dir=" + dir_.path("certs"), "--endpoint-reconciler-type=none",
                  "--disable-admission-plugins=ServiceAccount",
                  "--token-auth-file=" + dir_.write("tokens", "test-token,admin,admin,system:masters\n"),
                  "--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
                  "--service-account-issuer=tests", "--service-cluster-ip-range=10.0.0.0/24"});
    const std::string config = dir_.write("kubeconfig", fmt::format(R"(apiVersion: v1
kind: Config
current-context: tests
contexts: [{{name: tests, context: {{cluster: tests, user: admin}}}}]
users: [{{name: admin, user: {{token: test-token}}}}]
clusters: [{{name: tests, cluster: {{server: "https://{}", certificate-authority: certs/apiserver.crt}}}}]
)",
                                                                    loopback(port)));
    std::filesystem::permissions(config, std::filesystem::perms::owner_read);
    const Arguments kubectl = command("kubectl");
    await("kube-apiserver", [&] {
      if (!server_->is_running()) throw std::runtime_error("kube-apiserver stopped:\n" + server_->output());
      return Socket::connect_to(port).is_open() &&
             run(kubectl + Arguments{"get", "--raw", "/readyz"}).status == 0;
    });
    for (const char* kind : {"podmonitors", "prometheusrules", "servicemonitors"}) {
      must_run(kubectl +
               Arguments{"create", "-f",
                         build_path(fmt::format("tools/crds/monitoring.coreos.com_{}.yaml", kind))});
    }
    must_run(kubectl + Arguments{"wait", "--for=condition=Established", "crd", "--all"});
  }

  // With a home of its own, so that nobody's real clusters or caches are touched.
  [[nodiscard]] Arguments command(const std::string& tool) const {
    return {"HOME=" + dir_.path(), "KUBECONFIG=" + dir_.path("kubeconfig"), kubernetes_tool(tool)};
  }

 private:
  TempDir dir_;
  std::optional<Process> etcd_;
  std::optional<Process> server_;
};

const ApiServer& api_server() {
  static const ApiServer server;
  return server;
}

}  // namespace

Namespace::Namespace() : name_(unique_name("space")) {
  must_run(kubectl({"create", "namespace", name_}));
  must_run(kubectl({"label", "namespace", name_, "pod-security.kubernetes.io/enforce=restricted",
                    "pod-security.kubernetes.io/warn=restricted"}));
}

Arguments Namespace::kubectl(const Arguments& arguments) const {
  return api_server().command("kubectl") + Arguments{"--namespace", name_} + arguments;
}

Arguments Namespace::helm(const Arguments& arguments) const {
  return api_server().command("helm") + Arguments{"--namespace", name_} + arguments;
}

json Namespace::get(const std::string& object) const {
  return json::parse(must_run(kubectl({"get", object, "-o", "json"})));
}

void Namespace::apply(const std::string& yaml) const {
  must_run(kubectl({"apply", "--validate=strict", "--warnings-as-errors", "-f", "-"}), yaml);
}

Finished Namespace::admit(const json& pod_template) const {
  json pod = pod_template;
  pod.merge_patch({{"apiVersion", "v1"}, {"kind", "Pod"}, {"metadata", {{"name", "trial"}}}});
  return run(kubectl({"create", "--dry-run=server", "-f", "-"}), pod.dump());
}

Pod::Pod(const Namespace& space, json pod_template) : space_(space), template_(std::move(pod_template)) {
  for (const json& volume : template_.at("spec").at("volumes")) {
    const std::string directory = volume.at("name").get<std::string>() + "/";
    std::filesystem::create_directory(volumes_.path(directory));
    if (volume.contains("configMap")) {
      const json files = space.get("configmap/" + volume.at("configMap").value("name", "")).at("data");
      for (const auto& [name, text] : files.items()) volumes_.write(directory + name, text);
    }
    for (const json& item : volume.value("/secret/items"_json_pointer, json::array())) {
      volumes_.write(directory + item.value("path", ""),
                     secret(volume.at("secret").at("secretName"), item.at("key")));
    }
  }
}

json Pod::spec_of(const std::string& container) const {
  for (const char* list : {"initContainers", "containers"}) {
    for (const json& spec : template_.at("spec").value(list, json::array())) {
      if (spec.at("name") == container) return spec;
    }
  }
  throw std::runtime_error("the pod has no container " + container);
}

Container Pod::container(const std::string& name) const {
  const json spec = spec_of(name);
  Container container{spec.value("command", Arguments{}), spec.value("args", Arguments{})};
  for (const json& source : spec.value("envFrom", json::array())) {
    const std::string secret_name = source.at("secretRef").at("name");
    const std::string found =
        must_run(space_.kubectl({"get", "secret", secret_name, "--ignore-not-found", "-o", "json"}));
    const json data = found.empty() ? json::object() : json::parse(found).at("data");
    for (const auto& entry : data.items())
      container.environment[entry.key()] = secret(secret_name, entry.key());
  }
  for (const json& variable : spec.value("env", json::array()))
    container.environment[variable.at("name")] = value_of(variable);
  for (std::string& argument : container.arguments) {
    for (const auto& [variable, value] : container.environment) {
      const std::string reference = "$(" + variable + ")";
      if (const auto at = argument.find(reference); at != std::string::npos)
        argument.replace(at, reference.size(), value);
    }
  }
  for (const json& mount : spec.value("volumeMounts", json::array())) {
    container.mounts.push_back(
        {volumes_.path(mount.at("name")), mount.at("mountPath"), mount.value("readOnly", false)});
  }
  return container;
}

std::string Pod::value_of(const json& variable) const {
  if (variable.contains("value")) return variable.at("value");
  const json& source = variable.at("valueFrom");
  if (source.contains("secretKeyRef"))
    return secret(source.at("secretKeyRef").at("name"), source.at("secretKeyRef").at("key"));
  if (source.at("fieldRef").at("fieldPath") == "metadata.name") return template_.at("metadata").at("name");
  std::string label;
  if (!RE2::FullMatch(source.at("fieldRef").value("fieldPath", ""), R"(metadata\.labels\['(.*)'\])",
                      &label)) {
    throw std::runtime_error("cannot resolve " + variable.dump());
  }
  return template_.at("metadata").at("labels").value(label, "");
}

std::string Pod::secret(const std::string& name, const std::string& key) const {
  return must_run({"base64", "-d"}, space_.get("secret/" + name).at("data").at(key));
}

}  // namespace tidemark::test
