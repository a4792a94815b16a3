// How to secure a connection to Kafka. Both Kafka stacks share one of these.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace tidemark::auth {

class TlsClient;
class CredentialProvider;

struct SaslOptions {
  std::string mechanism;
  std::string username;
  std::string password;
  // The first part of the brokers' Kerberos principal.
  std::string service = "kafka";
  // Of OAUTHBEARER.
  std::map<std::string, std::string> extensions;
  // Gives OAUTHBEARER its tokens, and keeps GSSAPI's ticket fresh. Null if there is nothing to renew.
  std::shared_ptr<CredentialProvider> provider;
};

struct Security {
  // Null for plain text.
  std::shared_ptr<const TlsClient> tls;
  std::optional<SaslOptions> sasl;
};

}  // namespace tidemark::auth
