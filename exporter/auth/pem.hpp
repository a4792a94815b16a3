// Puts certificates and keys into an OpenSSL context. Each function throws std::invalid_argument.
#pragma once

#include <openssl/types.h>

#include <string>
#include <string_view>

namespace tidemark::auth {

// Text that a setting holds, or the file that it names.
struct Pem {
  std::string setting;
  std::string text;
  std::string path;

  [[nodiscard]] bool is_set() const { return !text.empty() || !path.empty(); }
};

// The message is `what` and OpenSSL's reason.
void require(bool succeeded, std::string_view what);

void trust(SSL_CTX* context, const Pem& authorities);
// The certificate may be followed by its chain. `password` is that of ssl.key.password.
void identify_as(SSL_CTX* context, const Pem& certificate, const Pem& key, const std::string& password = {});
void identify_by_keystore(SSL_CTX* context, const std::string& path, const std::string& password);

// Writes the certificates of a Java trust store as PEM.
std::string command_to_export_authorities(const std::string& store);

}  // namespace tidemark::auth
