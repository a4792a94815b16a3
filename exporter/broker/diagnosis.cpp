#include "broker/diagnosis.hpp"

#include <fmt/core.h>

#include "auth/tls.hpp"

namespace tidemark::broker {
namespace {

using model::Failure;
namespace cause = model::cause;

constexpr std::string_view check_listener = "check that security.protocol matches this listener";

Failure before_connecting(const Mishap& mishap, bool is_bootstrap) {
  const std::string_view reason = mishap.symptom == Symptom::timed_out ? "no answer in time" : mishap.detail;
  const std::string_view cure =
      is_bootstrap
          ? "check kafka.server, the network, and that the broker runs"
          : "the broker advertises this address, so check that it runs and that its advertised.listeners "
            "can be reached from here";
  if (mishap.step == Step::name_lookup) {
    return {cause::name_lookup, fmt::format("name look-up failed ({}); {}", reason, cure)};
  }
  return {cause::connection, fmt::format("cannot connect ({}); {}", reason, cure)};
}

Failure when_refused(const Mishap& mishap) {
  if (mishap.step == Step::tls) return {cause::tls, fmt::format("TLS failed: {}", mishap.detail)};
  if (mishap.step == Step::login) return {cause::login, fmt::format("login failed: {}", mishap.detail)};
  return {cause::unsupported, std::string(mishap.detail)};
}

// With TLS 1.3 the client is done with the handshake before the broker has judged its certificate, and the
// broker's alert may be lost as it closes the connection.
bool is_about_our_certificate(const Mishap& mishap) {
  return mishap.was_asked_for_certificate && mishap.symptom == Symptom::io_error &&
         mishap.step <= Step::versions;
}

Failure explain(const Mishap& mishap, bool is_bootstrap, const auth::Security& security) {
  if (mishap.step == Step::name_lookup || mishap.step == Step::connect)
    return before_connecting(mishap, is_bootstrap);
  if (mishap.symptom == Symptom::refused) return when_refused(mishap);
  if (mishap.symptom == Symptom::timed_out) {
    return {cause::timeout, "no answer within collect.timeout; it is skipped until it answers again"};
  }
  if (mishap.symptom == Symptom::cut) {
    return {cause::closed,
            "the connection was cut in the middle of a reply; check the network and any proxy"};
  }
  // Before that, it is another protocol's first bytes.
  if (mishap.symptom == Symptom::too_large && mishap.step >= Step::first_request) {
    return {cause::too_large, "a reply is larger than 256 MB; ask for less, with filters or --shard"};
  }
  if (security.tls && is_about_our_certificate(mishap)) {
    return {cause::tls,
            security.tls->has_certificate()
                ? "TLS failed: it does not accept the client certificate; check that the certificate is "
                  "current, and that the broker's trust store has its CA"
                : "TLS failed: it wants a client certificate; set ssl.certificate.location and "
                  "ssl.key.location, or ssl.keystore.location"};
  }
  // As a proxy or a load balancer does for a broker that is down.
  if (mishap.has_answered_before && mishap.symptom == Symptom::io_error && mishap.step <= Step::versions)
    return {cause::closed, "it closes connections at once, and did not before; check that the broker runs"};
  if (mishap.step == Step::tls) {
    return {cause::tls,
            fmt::format("TLS failed ({}); if this listener has no TLS, set security.protocol to PLAINTEXT "
                        "or SASL_PLAINTEXT",
                        mishap.detail)};
  }
  const char* error = mishap.symptom == Symptom::io_error ? cause::closed : cause::malformed;
  if (mishap.step == Step::versions && !security.tls) {
    return {error,
            "it does not answer as Kafka in plain text; if this listener uses TLS, set security.protocol to "
            "SSL or SASL_SSL"};
  }
  if (mishap.symptom != Symptom::io_error) {
    return {error, fmt::format("malformed reply ({}); {}",
                               mishap.symptom == Symptom::too_large ? "it is far too long" : mishap.detail,
                               check_listener)};
  }
  if (mishap.step == Step::first_request && !security.sasl) {
    return {error,
            "it closed the connection on the first request; if this listener needs a login, set "
            "security.protocol to SASL_SSL or SASL_PLAINTEXT"};
  }
  return {error, fmt::format("the connection was lost ({}); {}", mishap.detail,
                             mishap.step == Step::request ? "see the broker's log" : check_listener)};
}

}  // namespace

Failure diagnose(const Mishap& mishap, const model::Address& address, bool is_bootstrap,
                 const auth::Security& security) {
  Failure failure = explain(mishap, is_bootstrap, security);
  failure.message = fmt::format("broker at {}: {}", to_string(address), failure.message);
  return failure;
}

}  // namespace tidemark::broker
