#include "auth/tls_server.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <stdexcept>

namespace tidemark::auth {
namespace {

void choose_ciphers(SSL_CTX* context, const std::vector<std::string>& suites) {
  std::vector<std::string_view> names;
  for (const std::string& suite : suites) {
    const std::string_view name = OPENSSL_cipher_name(suite.c_str());
    if (name == "(NONE)")
      throw std::invalid_argument(fmt::format("cipher_suites: {:?} is not a cipher suite", suite));
    // Those of TLS 1.3 keep their prefix, and cannot be chosen here.
    if (!name.starts_with("TLS_")) names.push_back(name);
  }
  require(
      names.empty() || SSL_CTX_set_cipher_list(context, fmt::to_string(fmt::join(names, ":")).c_str()) == 1,
      "cipher_suites");
}

bool has_uri(const X509* certificate, std::string_view uri) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    int type = 0;
    const auto* value =
        static_cast<ASN1_STRING*>(GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(names.get(), i), &type));
    if (type != GEN_URI) continue;
    const std::string_view text(reinterpret_cast<const char*>(ASN1_STRING_get0_data(value)),
                                static_cast<std::size_t>(ASN1_STRING_length(value)));
    if (text == uri) return true;
  }
  return false;
}

}  // namespace

TlsServer::TlsServer(const TlsServerOptions& options)
    : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free), allowed_names_(options.allowed_names) {
  SSL_CTX* context = context_.get();
  require(context != nullptr && SSL_CTX_set_min_proto_version(context, options.oldest_version) == 1 &&
              SSL_CTX_set_max_proto_version(context, options.newest_version) == 1,
          "cannot set up TLS");
  // Scrapers keep their connections, and a resumed session would skip the check of the client's certificate.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  if (options.prefers_own_ciphers) SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
  identify_as(context, options.certificate, options.key);
  choose_ciphers(context, options.cipher_suites);
  const std::string curves = fmt::to_string(fmt::join(options.curves, ":"));
  require(curves.empty() || SSL_CTX_set1_groups_list(context, curves.c_str()) == 1, "curve_preferences");

  if (options.client_authorities.is_set()) trust(context, options.client_authorities);
  if (!options.asks_for_certificate) return;
  const SSL_verify_cb accept_any = [](int, X509_STORE_CTX*) { return 1; };
  SSL_CTX_set_verify(context,
                     SSL_VERIFY_PEER | (options.requires_certificate ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0),
                     options.verifies_certificate ? nullptr : accept_any);
}

SSL_CTX* TlsServer::share_context() const {
  SSL_CTX_up_ref(context_.get());
  return context_.get();
}

bool TlsServer::admits(const SSL* connection) const {
  if (allowed_names_.empty()) return true;
  X509* certificate = SSL_get0_peer_certificate(connection);
  constexpr unsigned exactly = X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_WILDCARDS;
  return certificate != nullptr && std::ranges::any_of(allowed_names_, [&](const std::string& name) {
           // To OpenSSL, a leading dot stands for every subdomain.
           return (!name.starts_with('.') &&
                   X509_check_host(certificate, name.data(), name.size(), exactly, nullptr) == 1) ||
                  X509_check_email(certificate, name.data(), name.size(), exactly) == 1 ||
                  X509_check_ip_asc(certificate, name.c_str(), 0) == 1 || has_uri(certificate, name);
         });
}

}  // namespace tidemark::auth
