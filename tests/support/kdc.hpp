// A real MIT KDC on loopback, with the principals kafka/127.0.0.1 and monitor.
#pragma once

#include "support/process.hpp"

namespace tidemark::test {

class Kdc {
 public:
  static constexpr const char* realm = "TIDEMARK.TEST";

  // The monitor's tickets last for ten seconds.
  Kdc();

  [[nodiscard]] std::string config_file() const { return dir_.path("krb5.conf"); }
  // "kafka" or "monitor".
  [[nodiscard]] std::string keytab(const std::string& name) const { return dir_.path(name + ".keytab"); }
  [[nodiscard]] std::size_t tickets_granted() const;
  // The command line of one of MIT's programs.
  [[nodiscard]] Arguments program(const std::string& path_below_usr) const;

 private:
  TempDir dir_;
  std::optional<Process> process_;
};

}  // namespace tidemark::test
