// How to secure a connection to Kafka.
#pragma once

#include <optional>
#include <string>

namespace tidemark::auth {

// An empty string leaves OpenSSL's default.
struct TlsOptions {
  std::string ca_location;
  std::string ca_pem;
  std::string crl_location;
  std::string cipher_suites;
  std::string curves;
  std::string signature_algorithms;
  bool verify_certificate = true;
  bool verify_host = true;
};

struct SaslOptions {
  std::string mechanism;
  std::string username;
  std::string password;
};

struct Security {
  std::optional<TlsOptions> tls;
  std::optional<SaslOptions> sasl;
};

}  // namespace tidemark::auth
