#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>

#include "app/daemon.hpp"
#include "app/logging.hpp"
#include "config/load.hpp"

namespace {

using namespace tidemark;
using Action = config::CommandLine::Action;

constexpr int exit_bad_configuration = 2;
// librdkafka waits out a slow name look-up or a hung broker before it lets go.
constexpr auto shutdown_deadline = std::chrono::seconds(1);

// Blocked before any thread starts, so that every thread inherits the mask and only sigwait sees them.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void wait_for_stop(const sigset_t& signals) {
  for (int signal = 0; signal != SIGINT && signal != SIGTERM;) {
    sigwait(&signals, &signal);
    if (signal == SIGHUP) spdlog::warn("SIGHUP is ignored; restart the exporter to change its settings");
  }
}

void serve(const config::Config& config) {
  const sigset_t signals = block_signals();
  app::start_logging(config.log);
  spdlog::info("tidemark {} with librdkafka {}", TIDEMARK_VERSION, rd_kafka_version_str());
  const app::Daemon daemon(config);
  wait_for_stop(signals);
  spdlog::info("stopping");
  std::thread([] {
    std::this_thread::sleep_for(shutdown_deadline);
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

void run(const config::CommandLine& command_line) {
  switch (command_line.action) {
    case Action::show_help:
      fmt::print("{}", command_line.help);
      break;
    case Action::show_version:
      fmt::print("tidemark {} (librdkafka {})\n", TIDEMARK_VERSION, rd_kafka_version_str());
      break;
    case Action::check_config:
      config::load(command_line);
      fmt::print("the configuration is valid\n");
      break;
    case Action::serve:
      serve(config::load(command_line));
      break;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(config::parse_command_line({argv + 1, argv + argc}));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::ignore = std::fputs(("tidemark: " + app::printable(error.what()) + "\n").c_str(), stderr);
    return dynamic_cast<const config::Error*>(&error) != nullptr ? exit_bad_configuration : EXIT_FAILURE;
  }
}
