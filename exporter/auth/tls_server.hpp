// The OpenSSL side of a listener with TLS.
#pragma once

#include <memory>
#include <vector>

#include "auth/pem.hpp"

namespace tidemark::auth {

struct TlsServerOptions {
  Pem certificate;
  Pem key;
  Pem client_authorities;
  bool asks_for_certificate = false;
  bool requires_certificate = false;
  bool verifies_certificate = false;
  // If there are any, a client's certificate must have one as a subject alternative name.
  std::vector<std::string> allowed_names;
  // As on the wire, where 0x0303 is TLS 1.2.
  int oldest_version = 0x0303;
  int newest_version = 0x0304;
  // IANA's names, for TLS 1.2 and earlier.
  std::vector<std::string> cipher_suites;
  // OpenSSL's names.
  std::vector<std::string> curves;
  bool prefers_own_ciphers = true;
};

class TlsServer {
 public:
  // Throws std::invalid_argument.
  explicit TlsServer(const TlsServerOptions& options);

  // The caller owns one reference.
  [[nodiscard]] SSL_CTX* share_context() const;

  // Call after the handshake.
  [[nodiscard]] bool admits(const SSL* connection) const;

 private:
  std::shared_ptr<SSL_CTX> context_;
  std::vector<std::string> allowed_names_;
};

}  // namespace tidemark::auth
