// SaslHandshake and SaslAuthenticate: the envelope around a login.
#pragma once

#include <vector>

#include "wire/message.hpp"

namespace tidemark::wire {

struct SaslHandshake {
  model::ErrorCode error{};
  std::vector<std::string> mechanisms;
};

struct SaslChallenge {
  model::ErrorCode error{};
  std::string bytes;
  // Zero when the session does not expire.
  std::chrono::milliseconds session_lifetime{};
};

Request sasl_handshake_request(std::string_view mechanism);
SaslHandshake read_sasl_handshake(const Reply& reply);

Request sasl_authenticate_request(std::string_view bytes);
SaslChallenge read_sasl_authenticate(const Reply& reply);

}  // namespace tidemark::wire
