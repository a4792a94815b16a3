// A real broker of a test's own, for settings that the shared cluster should not have.
#pragma once

#include <map>

#include "support/net.hpp"
#include "support/process.hpp"

namespace tidemark::test {

class LoneBroker {
 public:
  struct Options {
    // Beside PLAINTEXT. Their security protocols, by name.
    std::map<std::string, std::string> listeners;
    std::string properties;
    Arguments environment;
    // The addresses that listeners advertise in place of their own, by name.
    std::map<std::string, std::string> advertised;
  };

  // Returns when it answers.
  explicit LoneBroker(const Options& options);

  [[nodiscard]] const std::string& address(const std::string& listener = "PLAINTEXT") const {
    return addresses_.at(listener);
  }
  // Returns the tool's output.
  std::string run_tool(const std::string& name,
                       const Arguments& arguments) const;  // NOLINT(modernize-use-nodiscard)

 private:
  std::map<std::string, std::string> addresses_;
  TempDir dir_;
  std::optional<Process> process_;
};

}  // namespace tidemark::test
