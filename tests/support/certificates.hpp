// Certificates for tests. Each call writes PATH.key and PATH.crt.
#pragma once

#include <string>

namespace tidemark::test {

// Self-signed, for 127.0.0.1. It can issue others.
void make_certificate(const std::string& path);
// `names` is a subjectAltName as OpenSSL writes it. Without any it is an authority too.
void issue_certificate(const std::string& path, const std::string& issuer, const std::string& names = "");

}  // namespace tidemark::test
