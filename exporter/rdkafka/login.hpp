// Hands a librdkafka client the credentials that our own connections use.
#pragma once

#include "auth/security.hpp"
#include "rdkafka/client.hpp"

namespace tidemark::rdkafka {

// It is the client's opaque, so it must outlive the client.
class Login {
 public:
  explicit Login(auth::Security security) : security_(std::move(security)) {}

  // Takes the configuration's opaque and its error callback.
  Conf configure(Properties properties);
  // Until then no token is fetched.
  void start(rd_kafka_t* client) const;

  // Call before a round of calls. It renews a Kerberos ticket that is due, and forgets earlier rejections.
  void begin_round();
  // The latest failure of TLS or of a login, as of the last rd_kafka_poll.
  [[nodiscard]] rd_kafka_resp_err_t rejection() const { return rejection_; }
  // For a client that takes its errors as events.
  void note(rd_kafka_resp_err_t error);

 private:
  [[nodiscard]] bool uses(std::string_view mechanism) const {
    return security_.sasl && security_.sasl->mechanism == mechanism;
  }
  static void note_error(rd_kafka_t* client, int error, const char* reason, void* self);
  static void give_token(rd_kafka_t* client, const char* settings, void* self);
  static int check_server_name(rd_kafka_t* client, const char* broker_name, std::int32_t broker,
                               int* x509_error, int depth, const char* certificate, std::size_t size,
                               char* reason, std::size_t reason_size, void* self);

  auth::Security security_;
  rd_kafka_resp_err_t rejection_ = RD_KAFKA_RESP_ERR_NO_ERROR;
};

}  // namespace tidemark::rdkafka
