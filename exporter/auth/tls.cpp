#include "auth/tls.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <filesystem>
#include <system_error>

namespace tidemark::auth {
namespace {

void load_trust(SSL_CTX* context, const TlsOptions& options) {
  const std::string& location = options.authorities.path;
  if (!options.authorities.is_set() || location == "probe") {
    require(SSL_CTX_set_default_verify_paths(context) == 1, "cannot load the system's CA certificates");
  } else if (std::error_code unreadable; std::filesystem::is_directory(location, unreadable)) {
    require(SSL_CTX_load_verify_dir(context, location.c_str()) == 1, "ssl.ca.location");
  } else {
    trust(context, options.authorities);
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
      verify_host_(options.verify_host),
      server_name_(options.server_name) {
  SSL_CTX* context = context_.get();
  require(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1,
          "cannot set up TLS");
  SSL_CTX_set_verify(context, verify_certificate_ ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  load_trust(context, options);
  if (options.certificate.is_set())
    identify_as(context, options.certificate, options.key, options.key_password);
  if (!options.keystore_location.empty())
    identify_by_keystore(context, options.keystore_location, options.keystore_password);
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
  const std::string& name = server_name_.empty() ? host : server_name_;
  if (!is_ip_address(name)) SSL_set_tlsext_host_name(connection, name.c_str());
  // An empty name would switch the check off.
  if (verify_host_)
    require(!name.empty() && SSL_set1_host(connection, name.c_str()) == 1, "the broker's host name");
}

bool TlsClient::has_certificate() const { return SSL_CTX_get0_certificate(context_.get()) != nullptr; }

// A server lists signature algorithms only in its request for one.
bool TlsClient::was_asked_for_certificate(SSL* connection) {
  return SSL_get_sigalgs(connection, -1, nullptr, nullptr, nullptr, nullptr, nullptr) > 0;
}

bool TlsClient::is_for_server_name(std::string_view der_certificate) const {
  const auto* bytes = reinterpret_cast<const unsigned char*>(der_certificate.data());
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      d2i_X509(nullptr, &bytes, static_cast<long>(der_certificate.size())), X509_free);
  if (!certificate) return false;
  if (is_ip_address(server_name_)) return X509_check_ip_asc(certificate.get(), server_name_.c_str(), 0) == 1;
  return X509_check_host(certificate.get(), server_name_.data(), server_name_.size(), 0, nullptr) == 1;
}

std::string TlsClient::explain_refusal(const SSL* connection) const {
  const long verdict = SSL_get_verify_result(connection);
  if (!verify_certificate_ || verdict == X509_V_OK) return {};
  std::string_view cure = "set ssl.ca.location to the CA that signed the brokers' certificates";
  if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
    cure = "connect by a name that the certificate carries, or set kafka.tls_server_name to one";
  } else if (verdict == X509_V_ERR_CERT_HAS_EXPIRED || verdict == X509_V_ERR_CERT_NOT_YET_VALID ||
             verdict == X509_V_ERR_CERT_REVOKED) {
    cure = "renew the certificate, or check this machine's clock";
  }
  return fmt::format("its certificate was refused ({}); {}", X509_verify_cert_error_string(verdict), cure);
}

}  // namespace tidemark::auth
