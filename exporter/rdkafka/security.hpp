// Turns connection properties into the certificates and credentials that both Kafka stacks use.
#pragma once

#include "auth/kerberos.hpp"
#include "auth/security.hpp"
#include "rdkafka/client.hpp"

namespace tidemark::rdkafka {

// What librdkafka has no property for. Each is the setting of that name under `kafka`.
struct LoginSettings {
  std::string tls_server_name;
  std::string token_file;
  std::string token_command;
  std::string aws_region;
  std::string kerberos_config;

  bool operator==(const LoginSettings&) const = default;
};

// For properties that are each right. Throws std::invalid_argument if they do not go together, or a file is
// wrong. Nothing is contacted or run.
auth::Security security_of(const Properties& properties, const LoginSettings& settings);

auth::KerberosEnvironment kerberos_environment_of(const auth::Security& security,
                                                  const LoginSettings& settings);

}  // namespace tidemark::rdkafka
