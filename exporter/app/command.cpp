#include "app/command.hpp"

#include <fmt/core.h>

#include <csignal>

#include "app/logging.hpp"
#include "model/text.hpp"

namespace tidemark::app {

void begin_command(std::string_view command, const config::Config& config) {
  if (config.clusters.empty()) throw config::Error(fmt::format("{} needs a kafka.server", command));
  auth::enter(config.kerberos);
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // A command tells of the faults itself, and the log would repeat them.
  start_logging({config.log.level == "debug" ? "debug" : "error", config.log.format});
  for (const std::string& notice : config.notices) complain(notice);
}

void complain(std::string_view message) {
  std::ignore = std::fflush(stdout);
  fmt::print(stderr, "tidemark: {}\n", model::printable(message));
}

}  // namespace tidemark::app
