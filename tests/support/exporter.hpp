// The built exporter, running on ports of its own choice.
#pragma once

#include <functional>

#include "support/net.hpp"
#include "support/process.hpp"
#include "support/scrape.hpp"

namespace tidemark::test {

// Makes a program run on a current librdkafka instead of the system's.
std::string with_current_librdkafka();

// build/tidemark, or the sanitized build that the variable TIDEMARK_UNDER_TEST names.
std::string exporter_binary();

// To put before a command: an allocation that takes it past that much memory fails.
inline Arguments under_memory_cap(int megabytes) {
  return {"prlimit", "--data=" + std::to_string(megabytes) + "000000", "--stack=1048576"};
}

class Exporter {
 public:
  // Cycles are short unless the flags say otherwise.
  explicit Exporter(const Arguments& flags, const Arguments& environment = {});
  // For one that is started some other way. The command must make it listen on 127.0.0.1:0.
  static Exporter started_by(const Arguments& command) { return {WholeCommand{}, command}; }
  ~Exporter();

  [[nodiscard]] std::string url(const std::string& path) const { return "http://" + loopback(port_) + path; }
  [[nodiscard]] std::uint16_t port() const { return port_; }
  // For one that was given --clients.listen-address.
  [[nodiscard]] std::uint16_t clients_port() const { return logged_port("reports on "); }
  [[nodiscard]] std::string clients_url(const std::string& path = "") const;

  [[nodiscard]] Scrape scrape() const;
  // These return the first scrape that will do, and throw if none comes.
  Scrape wait_until(const std::string& what, const std::function<bool(const Scrape&)>& holds);
  Scrape wait_for(const std::string& name, const Labels& labels, std::optional<double> value);
  // A scrape whose cycle began after this call.
  Scrape after_cycles(int count = 1);

  [[nodiscard]] std::string log() const { return process_.output(); }
  Process& process() { return process_; }

 private:
  struct WholeCommand {
    explicit WholeCommand() = default;
  };
  Exporter(WholeCommand /*tag*/, const Arguments& command);

  [[nodiscard]] std::uint16_t logged_port(const std::string& lead) const;

  Process process_;
  std::uint16_t port_ = 0;
};

}  // namespace tidemark::test
