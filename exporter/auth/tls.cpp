#include "auth/tls.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace tidemark::auth {
namespace {

void require(bool succeeded, std::string_view what) {
  if (succeeded) return;
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  const char* text = ERR_reason_error_string(code);
  std::string reason = text != nullptr ? text : "not valid";
  if (ERR_SYSTEM_ERROR(code)) reason = std::generic_category().message(ERR_GET_REASON(code));
  throw std::invalid_argument(fmt::format("{}: {}", what, reason));
}

bool trust_pem(SSL_CTX* context, const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.c_str(), -1), BIO_free);
  bool any = false;
  while (X509* certificate = PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr)) {
    any |= X509_STORE_add_cert(SSL_CTX_get_cert_store(context), certificate) == 1;
    X509_free(certificate);
  }
  // Reading always ends in an error, at the end of the text.
  if (any) ERR_clear_error();
  return any;
}

void load_trust(SSL_CTX* context, const TlsOptions& options) {
  const std::string& location = options.ca_location;
  if (!options.ca_pem.empty()) {
    require(trust_pem(context, options.ca_pem), "ssl.ca.pem holds no PEM certificate");
  } else if (location.empty() || location == "probe") {
    require(SSL_CTX_set_default_verify_paths(context) == 1, "cannot load the system's CA certificates");
  } else {
    const int loaded = std::filesystem::is_directory(location)
                           ? SSL_CTX_load_verify_dir(context, location.c_str())
                           : SSL_CTX_load_verify_file(context, location.c_str());
    require(loaded == 1, fmt::format("ssl.ca.location: cannot load PEM certificates from {}", location));
  }
  if (!options.crl_location.empty()) {
    require(SSL_CTX_load_verify_file(context, options.crl_location.c_str()) == 1,
            fmt::format("ssl.crl.location: cannot load {}", options.crl_location));
    X509_STORE_set_flags(SSL_CTX_get_cert_store(context), X509_V_FLAG_CRL_CHECK);
  }
}

bool is_ip_address(const std::string& host) {
  in6_addr parsed{};
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1 || inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

}  // namespace

TlsClient::TlsClient(const TlsOptions& options)
    : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free),
      verify_certificate_(options.verify_certificate),
      verify_host_(options.verify_host) {
  SSL_CTX* context = context_.get();
  require(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1,
          "cannot set up TLS");
  SSL_CTX_set_verify(context, verify_certificate_ ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  load_trust(context, options);
  require(
      options.cipher_suites.empty() || SSL_CTX_set_cipher_list(context, options.cipher_suites.c_str()) == 1,
      "ssl.cipher.suites");
  require(options.curves.empty() || SSL_CTX_set1_groups_list(context, options.curves.c_str()) == 1,
          "ssl.curves.list");
  require(options.signature_algorithms.empty() ||
              SSL_CTX_set1_sigalgs_list(context, options.signature_algorithms.c_str()) == 1,
          "ssl.sigalgs.list");
}

SSL_CTX* TlsClient::share_context() const {
  SSL_CTX_up_ref(context_.get());
  return context_.get();
}

void TlsClient::expect_host(SSL* connection, const std::string& host) const {
  if (!is_ip_address(host)) SSL_set_tlsext_host_name(connection, host.c_str());
  // An empty name would switch the check off.
  if (verify_host_)
    require(!host.empty() && SSL_set1_host(connection, host.c_str()) == 1, "the broker's host name");
}

std::string TlsClient::explain_refusal(const SSL* connection) const {
  const long verdict = SSL_get_verify_result(connection);
  if (!verify_certificate_ || verdict == X509_V_OK) return {};
  std::string_view cure = "set ssl.ca.location to the CA that signed the brokers' certificates";
  if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
    cure = "connect by a name that the certificate carries, or add this one to it";
  } else if (verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID ||
             verdict == X509_V_ERR_CERT_REVOKED) {
    cure = "renew the certificate, or check this machine's clock";
  }
  return fmt::format("its certificate was refused ({}); {}", X509_verify_cert_error_string(verdict), cure);
}

}  // namespace tidemark::auth
