// Gets Kerberos tickets as kinit would, into the cache that both Kafka stacks' GSSAPI reads.
#pragma once

#include "auth/provider.hpp"

namespace tidemark::auth {

// With a keytab, or else a password.
struct KerberosLogin {
  std::string principal;
  std::string keytab;
  std::string password;
};

// Kerberos takes these from the environment alone, so they hold for the whole process.
struct KerberosEnvironment {
  // Empty for the system's.
  std::string config_file;
  // Otherwise the tickets are those that another program keeps in the default cache.
  bool has_own_cache = false;

  bool operator==(const KerberosEnvironment&) const = default;
};

// Call before any thread starts.
void enter(const KerberosEnvironment& environment);

// A FetchCredential.
Credential renew_ticket(const KerberosLogin& login);

}  // namespace tidemark::auth
