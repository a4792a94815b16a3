// A run of ./dev demo.
#pragma once

#include <csignal>

#include "support/process.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

class DemoRun {
 public:
  explicit DemoRun(const Arguments& scenarios)
      : process_(Arguments{source_path("dev"), "demo"} + scenarios) {}
  // The demo's own processes are in sessions of their own, so it must stop them itself.
  ~DemoRun() {
    process_.signal(SIGINT);
    std::ignore = eventually([&] { return !process_.is_running(); });
  }
  DemoRun(const DemoRun&) = delete;
  DemoRun& operator=(const DemoRun&) = delete;

  Process& process() { return process_; }

  // The number that follows `lead` after the last `heading` on the screen.
  [[nodiscard]] double shown(const std::string& heading, const std::string& lead) const {
    const std::string screen = process_.output();
    return std::stod(screen.substr(screen.find(lead, screen.rfind(heading)) + lead.size()));
  }

  [[nodiscard]] std::uint16_t port_of(const std::string& service) const {
    return static_cast<std::uint16_t>(shown("  " + service + "  ", "127.0.0.1:"));
  }

 private:
  Process process_;
};

}  // namespace tidemark::test
