// The client's half of a SASL login, through Cyrus SASL but for OAUTHBEARER. No sockets: a challenge in, a
// response out.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "auth/security.hpp"

namespace tidemark::auth {

// Throws std::invalid_argument if Cyrus has no module for the mechanism.
void require_sasl_mechanism(const std::string& mechanism);

// For when a broker refuses the login. Returns the cause and the cure, and has the provider fetch anew.
std::string note_refusal(const SaslOptions& options);

struct SaslStep {
  // Empty unless the login has failed. It gives the cause and the cure.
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

  // The first call takes no challenge. It can block, to derive keys or to fetch a token or a ticket.
  SaslStep step(const std::optional<std::string>& challenge);

 private:
  SaslStep bearer_step(const std::optional<std::string>& challenge, const std::string& token) const;
  SaslStep cyrus_step(const std::optional<std::string>& challenge);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark::auth
