// A real kube-apiserver with the Prometheus operator's types, started on first use. There is no kubelet, so
// Pod plays that part.
#pragma once

#include <memory>

#include "deploy/container.hpp"

namespace tidemark::test {

inline std::string kubernetes_tool(const std::string& name) {
  return build_path("tools/kubernetes/env/bin/" + name);
}

// A new namespace that enforces the `restricted` Pod Security level.
class Namespace {
 public:
  Namespace();

  // These give a command line.
  [[nodiscard]] Arguments kubectl(const Arguments& arguments) const;
  [[nodiscard]] Arguments helm(const Arguments& arguments) const;

  // `object` is such as deployment/NAME, or a kind for a list.
  [[nodiscard]] nlohmann::json get(const std::string& object) const;
  // A misspelt field or a warning is an error, and is thrown.
  void apply(const std::string& yaml) const;
  // Whether the server would admit a pod of this Deployment's template, and its answer.
  [[nodiscard]] Finished admit(const nlohmann::json& pod_template) const;

 private:
  std::string name_;
};

// A pod's volumes as directories, and its containers as they would be started.
class Pod {
 public:
  Pod(const Namespace& space, nlohmann::json pod_template);

  // Init containers count too.
  [[nodiscard]] nlohmann::json spec_of(const std::string& container) const;
  [[nodiscard]] Container container(const std::string& name) const;

 private:
  [[nodiscard]] std::string value_of(const nlohmann::json& variable) const;
  [[nodiscard]] std::string secret(const std::string& name, const std::string& key) const;

  const Namespace& space_;
  nlohmann::json template_;
  TempDir volumes_;
};

}  // namespace tidemark::test
