#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>

#include "app/apply_topics.hpp"
#include "app/check.hpp"
#include "app/command.hpp"
#include "app/daemon.hpp"
#include "app/lag.hpp"
#include "app/logging.hpp"
#include "config/load.hpp"
#include "model/text.hpp"

namespace {

using namespace tidemark;
using Action = config::CommandLine::Action;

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

void wait_for_stop(const sigset_t& signals, app::Reloader& reloader) {
  const timespec second{.tv_sec = 1};
  for (int signal = 0; signal != SIGINT && signal != SIGTERM;
       signal = sigtimedwait(&signals, nullptr, &second)) {
    if (signal == SIGHUP) reloader.request([](const std::string&) {});
    reloader.poll_files();
  }
}

void check_config(const config::Config& config) {
  for (const std::string& notice : config.notices) app::complain(notice);
  fmt::print("the configuration is valid\n");
}

void serve(const config::CommandLine& command_line) {
  const config::Inputs inputs = config::gather(command_line);
  const config::Config config = config::build(inputs);
  auth::enter(config.kerberos);
  const sigset_t signals = block_signals();
  app::start_logging(config.log);
  spdlog::info("tidemark {} with librdkafka {}", TIDEMARK_VERSION, rd_kafka_version_str());
  for (const std::string& notice : config.notices) spdlog::warn("{}", notice);
  app::Daemon daemon(command_line, inputs, config);
  wait_for_stop(signals, daemon.reloader());
  spdlog::info("stopping");
  std::thread([] {
    std::this_thread::sleep_for(shutdown_deadline);
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

// Returns the exit status.
int run(const config::CommandLine& command_line) {
  switch (command_line.action) {
    case Action::show_help:
      fmt::print("{}", command_line.help);
      break;
    case Action::show_version:
      fmt::print("tidemark {} (librdkafka {})\n", TIDEMARK_VERSION, rd_kafka_version_str());
      break;
    case Action::check_config:
      check_config(config::load(command_line));
      break;
    case Action::serve:
      serve(command_line);
      break;
    case Action::check:
      return app::check(command_line);
    case Action::lag:
      return app::show_lag(config::load(command_line), command_line.lag);
    case Action::apply_topics:
      return app::apply_topics(config::load(command_line), command_line.is_confirmed) ? EXIT_SUCCESS
                                                                                      : EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = run(config::parse_command_line({argv + 1, argv + argc}));
    // A thread may still be in a name look-up or fetching a token, with libraries that `exit` would tear
    // down.
    std::_Exit(std::fflush(nullptr) == 0 ? status : EXIT_FAILURE);
  } catch (const std::exception& error) {
    std::ignore = std::fputs(("tidemark: " + model::printable(error.what()) + "\n").c_str(), stderr);
    return dynamic_cast<const config::Error*>(&error) != nullptr ? app::exit_bad_configuration : EXIT_FAILURE;
  }
}
