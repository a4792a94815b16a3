// Installs the Helm chart in a namespace of its own.
#pragma once

#include <fmt/core.h>

#include "deploy/kubernetes.hpp"
#include "support/scene.hpp"

namespace tidemark::test {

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

  nlohmann::json installed_pod(const std::string& values) {
    const Finished installed = install(values);
    if (installed.status != 0) throw std::runtime_error(installed.output);
    return space.get("deployment/watch-tidemark").at("spec").at("template");
  }

  // One of the StatefulSet's pods, with the name and label that its controller would add.
  nlohmann::json installed_shard(int ordinal) {
    nlohmann::json pod = space.get("statefulset/watch-tidemark").at("spec").at("template");
    const std::string name = fmt::format("watch-tidemark-{}", ordinal);
    pod.merge_patch(
        {{"metadata", {{"name", name}, {"labels", {{"statefulset.kubernetes.io/pod-name", name}}}}}});
    return pod;
  }

  // Returns the path of a copy of the chart that has files in place of links.
  std::string unpacked_in(const std::string& directory) {
    must_run(
        space.helm({"package", source_path("deploy/helm/tidemark"), "--destination", dir.path("package")}));
    std::filesystem::create_directories(dir.path(directory));
    must_run({"tar", "-xf", std::filesystem::directory_iterator(dir.path("package"))->path().string(), "-C",
              dir.path(directory)});
    return dir.path(directory + "/tidemark");
  }

  TempDir dir;
  Namespace space;
};

}  // namespace tidemark::test
