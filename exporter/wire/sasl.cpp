#include "wire/sasl.hpp"

namespace tidemark::wire {

Request sasl_handshake_request(std::string_view mechanism) {
  return fixed_request(model::ApiKey::sasl_handshake, {1, 1}, Writer().legacy_string(mechanism));
}

SaslHandshake read_sasl_handshake(const Reply& reply) {
  Reader in = reply.body();
  SaslHandshake handshake{.error = in.error()};
  for (std::int32_t count = in.int32(); count > 0; --count)
    handshake.mechanisms.emplace_back(in.legacy_string());
  return handshake;
}

Request sasl_authenticate_request(std::string_view bytes) {
  return fixed_request(model::ApiKey::sasl_authenticate, {2, 2}, Writer().string(bytes).end());
}

SaslChallenge read_sasl_authenticate(const Reply& reply) {
  Reader in = reply.body();
  SaslChallenge challenge{.error = in.error()};
  in.string();  // error message, which may quote credentials
  challenge.bytes = in.string();
  challenge.session_lifetime = std::chrono::milliseconds(in.int64());
  return challenge;
}

}  // namespace tidemark::wire
