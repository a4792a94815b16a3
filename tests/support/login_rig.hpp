// A broker with a listener for each login that the shared cluster lacks, started on first use.
#pragma once

#include "support/exporter.hpp"
#include "support/kdc.hpp"
#include "support/lone_broker.hpp"

namespace tidemark::test {

class LoginRig {
 public:
  static LoginRig& shared();

  // The listeners are MTLS, OAUTH (unsigned JWTs), MSK and KERBEROS. The sessions of OAUTH and KERBEROS last
  // three seconds. There is one topic.
  [[nodiscard]] std::string server_flag(const std::string& listener) const {
    return "--kafka.server=" + broker_.address(listener);
  }
  // ca and broker are self-signed. The ca has issued client, and by way of middle, far. Each is a .crt and a
  // .key.
  [[nodiscard]] std::string file(const std::string& name) const { return dir_.path(name); }
  [[nodiscard]] const Kdc& kdc() const { return kdc_; }
  [[nodiscard]] std::string last_msk_token() const;

 private:
  LoginRig();
  LoneBroker::Options prepare();

  TempDir dir_;
  Kdc kdc_;
  LoneBroker broker_;
};

inline Arguments properties(const Arguments& assignments) {
  Arguments flags;
  for (const std::string& assignment : assignments) flags.insert(flags.end(), {"-X", assignment});
  return flags;
}

// Each of these also looks for the tests' password, and the other secret, in the log and on every page.
// With both Kafka stacks, since topic settings come through librdkafka.
void expect_to_log_in(Exporter& exporter, const std::string& secret = "PRIVATE KEY");
void expect_to_fail(Exporter& exporter, const std::string& error, const std::string& words,
                    const std::string& secret = "PRIVATE KEY");

}  // namespace tidemark::test
