// The client's half of a SASL login, through Cyrus SASL. No sockets: a challenge in, a response out.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "auth/security.hpp"

namespace tidemark::auth {

// Throws std::invalid_argument if Cyrus has no module for the mechanism.
void require_sasl_mechanism(const std::string& mechanism);

struct SaslStep {
  // Empty unless the login has failed.
  std::string error;
  // To be sent to the broker, if there is one.
  std::optional<std::string> response;
  // The broker has nothing more to prove.
  bool finished = false;
};

class SaslLogin {
 public:
  SaslLogin(SaslOptions options, std::string host);
  ~SaslLogin();
  SaslLogin(const SaslLogin&) = delete;
  SaslLogin& operator=(const SaslLogin&) = delete;

  // The first call takes no challenge. It can block, to derive keys.
  SaslStep step(const std::optional<std::string>& challenge);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark::auth
