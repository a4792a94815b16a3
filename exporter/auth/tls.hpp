// The OpenSSL side of a TLS connection to a broker.
#pragma once

#include <memory>
#include <string>

#include "auth/pem.hpp"

namespace tidemark::auth {

// An empty string leaves OpenSSL's default.
struct TlsOptions {
  // Its path may also be a hashed directory, or `probe` for the system's.
  Pem authorities;
  std::string crl_location;
  std::string cipher_suites;
  std::string curves;
  std::string signature_algorithms;
  bool verify_certificate = true;
  bool verify_host = true;
  // Expected of every broker, in place of its own host name.
  std::string server_name;

  Pem certificate;
  Pem key;
  std::string key_password;
  std::string keystore_location;
  std::string keystore_password;
};

// Its files are read once, when it is made.
class TlsClient {
 public:
  // Throws std::invalid_argument, naming the property at fault.
  explicit TlsClient(const TlsOptions& options);

  // The caller owns one reference.
  [[nodiscard]] SSL_CTX* share_context() const;

  // Call before the handshake.
  void expect_host(SSL* connection, const std::string& host) const;

  // Why the peer's certificate was refused, with the cure. Empty if it was not.
  [[nodiscard]] std::string explain_refusal(const SSL* connection) const;

  [[nodiscard]] bool has_certificate() const;
  [[nodiscard]] static bool was_asked_for_certificate(SSL* connection);

  // For librdkafka, which has no setting for a server name.
  [[nodiscard]] bool checks_server_name() const {
    return verify_certificate_ && verify_host_ && !server_name_.empty();
  }
  [[nodiscard]] bool is_for_server_name(std::string_view der_certificate) const;

 private:
  std::shared_ptr<SSL_CTX> context_;
  bool verify_certificate_;
  bool verify_host_;
  std::string server_name_;
};

}  // namespace tidemark::auth
