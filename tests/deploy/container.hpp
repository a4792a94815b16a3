// Runs programs in the image that ./dev built, as a runtime would: as its user, on a read-only root. They
// share this machine's network, to reach Kafka on loopback.
#pragma once

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace tidemark::test {

struct Mount {
  std::string source;
  std::string target;
  bool read_only = true;
};

struct Container {
  // In place of the image's entry point, unless empty.
  Arguments command;
  Arguments arguments;
  std::map<std::string, std::string> environment;
  std::vector<Mount> mounts;
};

// The image's `config`, with its User and Entrypoint.
nlohmann::json image_config();

Arguments in_image(const Container& container);

// Flags that move the exporter's listeners to free ports of loopback. They are all that a test adds.
Arguments on_free_ports(bool with_clients);

}  // namespace tidemark::test
