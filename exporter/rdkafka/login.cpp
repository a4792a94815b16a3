#include "rdkafka/login.hpp"

#include <spdlog/spdlog.h>

#include <vector>

#include "auth/provider.hpp"
#include "auth/tls.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::rdkafka {

Conf Login::configure(Properties properties) {
  const bool checks_server_name = security_.tls && security_.tls->checks_server_name();
  if (checks_server_name) properties["ssl.endpoint.identification.algorithm"] = "none";
  // Or it would run kinit.
  if (uses("GSSAPI")) properties["sasl.kerberos.min.time.before.relogin"] = "0";
  // librdkafka takes an empty path for a file's name.
  std::erase_if(properties, [](const auto& entry) {
    return entry.second.empty() && scope_of(entry.first) != Scope::any;
  });

  Conf conf = make_conf(for_librdkafka(std::move(properties)));
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_error_cb(conf.get(), note_error);
  if (checks_server_name) rd_kafka_conf_set_ssl_cert_verify_cb(conf.get(), check_server_name);
  if (uses("OAUTHBEARER")) {
    rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf.get(), give_token);
    rd_kafka_conf_enable_sasl_queue(conf.get(), 1);
  }
  return conf;
}

void Login::start(rd_kafka_t* client) const {
  if (uses("OAUTHBEARER")) rd_kafka_error_destroy(rd_kafka_sasl_background_callbacks_enable(client));
}

void Login::begin_round() try {
  rejection_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  if (uses("GSSAPI") && security_.sasl->provider) security_.sasl->provider->get();
} catch (const std::runtime_error& error) {
  // A connection that is logged in needs no ticket, and our own report this when they next need one.
  spdlog::debug("{}", error.what());
}

void Login::note(rd_kafka_resp_err_t error) {
  if (error == RD_KAFKA_RESP_ERR__AUTHENTICATION || error == RD_KAFKA_RESP_ERR__SSL) rejection_ = error;
}

void Login::note_error(rd_kafka_t* /*client*/, int error, const char* /*reason*/, void* self) {
  static_cast<Login*>(self)->note(static_cast<rd_kafka_resp_err_t>(error));
}

void Login::give_token(rd_kafka_t* client, const char* /*settings*/, void* self) try {
  const auth::SaslOptions& sasl = static_cast<Login*>(self)->security_.sasl.value();
  const auth::Credential credential = sasl.provider->get();
  std::vector<const char*> extensions;
  for (const auto& [name, value] : sasl.extensions)
    extensions.insert(extensions.end(), {name.c_str(), value.c_str()});
  const auto expiry = std::chrono::floor<std::chrono::milliseconds>(credential.expires_at.time_since_epoch());
  std::array<char, 256> reason{};
  // The principal serves only its log.
  if (rd_kafka_oauthbearer_set_token(client, credential.token.c_str(), expiry.count(), "tidemark",
                                     extensions.data(), extensions.size(), reason.data(),
                                     reason.size()) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    rd_kafka_oauthbearer_set_token_failure(client, "the token has expired, or librdkafka does not take it");
  }
} catch (const std::exception& error) {
  rd_kafka_oauthbearer_set_token_failure(client, error.what());
}

// Whatever this accepts is accepted, so OpenSSL's verdict on the chain has to be passed on.
// NOLINTBEGIN(readability-non-const-parameter): the signature is librdkafka's.
int Login::check_server_name(rd_kafka_t* /*client*/, const char* /*broker_name*/, std::int32_t /*broker*/,
                             int* x509_error, int depth, const char* certificate, std::size_t size,
                             char* reason, std::size_t reason_size, void* self) {
  const auth::TlsClient& tls = *static_cast<Login*>(self)->security_.tls;
  *fmt::format_to_n(reason, reason_size - 1, "not trusted, or not for kafka.tls_server_name").out = '\0';
  return *x509_error == 0 && (depth > 0 || tls.is_for_server_name({certificate, size})) ? 1 : 0;
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace tidemark::rdkafka
