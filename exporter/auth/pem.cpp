#include "auth/pem.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/ssl.h>
#include <re2/re2.h>

#include <memory>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "auth/secrets.hpp"

namespace tidemark::auth {
namespace {

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};

template <class Handle, auto release>
using Owned = std::unique_ptr<Handle, Releaser<release>>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

Owned<BIO, BIO_free> stream_of(const std::string& bytes) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

std::string shell_quoted(std::string word) {
  RE2::GlobalReplace(&word, "'", R"('\\'')");
  return "'" + word + "'";
}

bool is_java_store(std::string_view bytes) {
  return bytes.starts_with("\xFE\xED\xFE\xED") || bytes.starts_with("\xCE\xCE\xCE\xCE");
}

[[noreturn]] void refuse_java_keystore(std::string_view setting, const std::string& path) {
  throw std::invalid_argument(
      fmt::format("{}: {} is a JKS store; convert it with: keytool -importkeystore -srckeystore {} "
                  "-destkeystore client.p12 "
                  "-deststoretype PKCS12, and give client.p12 as ssl.keystore.location",
                  setting, path, shell_quoted(path)));
}

std::string read(std::string_view setting, const std::string& path) try {
  return read_small_file(path);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("{}: {}", setting, error.what()));
}

std::string text_of(const Pem& pem) { return pem.path.empty() ? pem.text : read(pem.setting, pem.path); }

std::string subject_of(const Pem& pem) { return pem.setting + (pem.path.empty() ? "" : ": " + pem.path); }

std::vector<Certificate> certificates_in(const std::string& text, const Pem& pem) {
  const auto stream = stream_of(text);
  std::vector<Certificate> certificates;
  while (X509* next = PEM_read_bio_X509_AUX(stream.get(), nullptr, nullptr, nullptr))
    certificates.emplace_back(next);
  // Reading always ends in an error, and this one stands for the end of the text.
  require(ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE,
          subject_of(pem) + " holds a broken certificate");
  ERR_clear_error();
  if (certificates.empty()) throw std::invalid_argument(subject_of(pem) + " holds no PEM certificate");
  return certificates;
}

// OpenSSL's own callback would ask on the terminal.
int give_password(char* buffer, int size, int /*is_for_writing*/, void* password) {
  return static_cast<int>(
      static_cast<const std::string*>(password)->copy(buffer, static_cast<std::size_t>(size)));
}

}  // namespace

void require(bool succeeded, std::string_view what) {
  if (succeeded) return;
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  const char* text = ERR_reason_error_string(code);
  std::string reason = text != nullptr ? text : "not valid";
  if (ERR_SYSTEM_ERROR(code)) reason = std::generic_category().message(ERR_GET_REASON(code));
  throw std::invalid_argument(fmt::format("{}: {}", what, reason));
}

std::string command_to_export_authorities(const std::string& store) {
  return fmt::format("keytool -list -rfc -keystore {} > ca.pem", shell_quoted(store));
}

void trust(SSL_CTX* context, const Pem& authorities) {
  const std::string text = text_of(authorities);
  if (is_java_store(text)) {
    throw std::invalid_argument(fmt::format("{} is a JKS store; convert it with: {}", subject_of(authorities),
                                            command_to_export_authorities(authorities.path)));
  }
  for (const Certificate& certificate : certificates_in(text, authorities))
    require(X509_STORE_add_cert(SSL_CTX_get_cert_store(context), certificate.get()) == 1,
            subject_of(authorities));
}

void identify_as(SSL_CTX* context, const Pem& certificate, const Pem& key, const std::string& password) {
  const std::string certificate_text = text_of(certificate);
  if (is_java_store(certificate_text)) refuse_java_keystore(certificate.setting, certificate.path);
  const std::vector<Certificate> chain = certificates_in(certificate_text, certificate);
  require(SSL_CTX_use_certificate(context, chain.front().get()) == 1, subject_of(certificate));
  for (std::size_t i = 1; i < chain.size(); ++i)
    require(SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1, subject_of(certificate));

  const std::string text = text_of(key);
  std::string secret = password;
  const Key parsed(PEM_read_bio_PrivateKey(stream_of(text).get(), nullptr, give_password, &secret));
  const bool matches = parsed && X509_check_private_key(chain.front().get(), parsed.get()) == 1;
  ERR_clear_error();
  if (!parsed && text.find("ENCRYPTED") != std::string::npos)
    throw std::invalid_argument(subject_of(key) + " is encrypted, and its password is missing or wrong");
  if (!parsed) throw std::invalid_argument(subject_of(key) + " holds no PEM private key");
  if (!matches) throw std::invalid_argument(subject_of(key) + " is not the key of " + certificate.setting);
  require(SSL_CTX_use_PrivateKey(context, parsed.get()) == 1, subject_of(key));
}

void identify_by_keystore(SSL_CTX* context, const std::string& path, const std::string& password) {
  const std::string bytes = read("ssl.keystore.location", path);
  if (is_java_store(bytes)) refuse_java_keystore("ssl.keystore.location", path);
  const std::string subject = "ssl.keystore.location: " + path;
  const Owned<PKCS12, PKCS12_free> store(d2i_PKCS12_bio(stream_of(bytes).get(), nullptr));
  ERR_clear_error();
  if (!store)
    throw std::invalid_argument(subject +
                                " is not PKCS#12; give PEM as ssl.certificate.location and ssl.key.location");

  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* chain = nullptr;
  require(PKCS12_parse(store.get(), password.c_str(), &key, &certificate, &chain) == 1,
          subject + " does not open with ssl.keystore.password, or has a cipher that OpenSSL 3 has retired");
  const bool is_used = key != nullptr && certificate != nullptr &&
                       SSL_CTX_use_cert_and_key(context, certificate, key, chain, 1) == 1;
  EVP_PKEY_free(key);
  X509_free(certificate);
  sk_X509_pop_free(chain, X509_free);
  require(is_used, subject + " holds no usable key with its certificate");
}

}  // namespace tidemark::auth
