// The OpenSSL side of a TLS connection to a broker.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "auth/security.hpp"

namespace tidemark::auth {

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

 private:
  std::shared_ptr<SSL_CTX> context_;
  bool verify_certificate_;
  bool verify_host_;
};

}  // namespace tidemark::auth
