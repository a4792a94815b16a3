#include "support/lone_broker.hpp"

#include <fmt/core.h>

#include "support/kafka.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

LoneBroker::LoneBroker(const Options& options) {
  auto protocols = options.listeners;
  protocols["PLAINTEXT"] = "PLAINTEXT";
  std::string listeners;
  std::string advertised;
  std::string protocol_map;
  for (const auto& [name, protocol] : protocols) {
    listeners += fmt::format("{}://{},", name, addresses_[name] = loopback(free_port()));
    advertised += fmt::format(
        "{}://{},", name, options.advertised.contains(name) ? options.advertised.at(name) : addresses_[name]);
    protocol_map += fmt::format("{}:{},", name, protocol);
  }
  dir_.write("broker.properties",
             fmt::format(R"(node.id=1
process.roles=broker,controller
controller.quorum.voters=1@{0}
listeners={1}CONTROLLER://{0}
advertised.listeners={4}CONTROLLER://{0}
listener.security.protocol.map={2}CONTROLLER:PLAINTEXT
{3})",
                         loopback(free_port()), listeners, protocol_map, options.properties, advertised));
  Process& process = process_.emplace(options.environment +
                                      Arguments{source_path("scripts/kafka.sh"), "broker", dir_.path("")});
  await("a broker", [&] {
    if (!process.is_running()) throw std::runtime_error(process.output());
    return run({"kcat", "-b", address(), "-L", "-m", "2"}).status == 0;
  });
}

std::string LoneBroker::run_tool(const std::string& name, const Arguments& arguments) const {
  return must_run(Kafka::tool(name, address()) + arguments);
}

}  // namespace tidemark::test
