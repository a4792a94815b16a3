#include "support/certificates.hpp"

#include "support/process.hpp"

namespace tidemark::test {
namespace {

Arguments request(const std::string& path) {
  const std::string subject = "/CN=" + std::filesystem::path(path).filename().string();
  return {"openssl", "req",        "-x509", "-newkey", "ec",    "-pkeyopt", "ec_paramgen_curve:P-256",
          "-nodes",  "-days",      "2",     "-subj",   subject, "-keyout",  path + ".key",
          "-out",    path + ".crt"};
}

}  // namespace

void make_certificate(const std::string& path) {
  must_run(request(path) + Arguments{"-addext", "subjectAltName=IP:127.0.0.1"});
}

void issue_certificate(const std::string& path, const std::string& issuer, const std::string& names) {
  const Arguments leaf{"-addext", "subjectAltName=" + names, "-addext", "basicConstraints=CA:FALSE"};
  must_run(request(path) + Arguments{"-CA", issuer + ".crt", "-CAkey", issuer + ".key"} +
           (names.empty() ? Arguments{} : leaf));
}

}  // namespace tidemark::test
