// The probe's producer and consumer. The consumer has no group, so replicas share nothing but the topic.
#pragma once

#include <mutex>

#include "model/probe.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

class ProbeClients {
 public:
  using Serial = model::ProbeTracker::Serial;
  struct Delivery {
    Serial serial = 0;
    rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  };
  struct Arrival {
    Serial serial = 0;
    model::Offset offset = 0;
  };
  // Since the last poll.
  struct News {
    std::vector<Delivery> deliveries;
    // Only records that these clients sent.
    std::vector<Arrival> arrivals;
    std::vector<rd_kafka_resp_err_t> read_errors;
    model::RoundTrips produce_requests;
    // A failure of TLS or of the login.
    std::optional<model::Failure> rejection;
  };

  // `wake` is called from librdkafka's threads when there is news. Throws std::invalid_argument.
  ProbeClients(const Options& options, std::string topic, model::Duration delivery_timeout,
               std::function<void()> wake);
  ~ProbeClients();
  ProbeClients(const ProbeClients&) = delete;
  ProbeClients& operator=(const ProbeClients&) = delete;

  // Call before a round of records. It renews a Kerberos ticket that is due.
  void begin_round() { producer_login_.begin_round(); }
  void send(std::int32_t partition, Serial serial);
  // Never waits.
  News poll();

  // Whether a record of this partition has come back, so that both connections stand.
  [[nodiscard]] bool is_warm(std::int32_t partition) const { return warm_.contains(partition); }
  [[nodiscard]] std::size_t queued() const { return queued_; }

 private:
  using Topic = Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;

  void start_producer(const Options& options, model::Duration delivery_timeout);
  void start_consumer(const Options& options);
  void take_delivery(const rd_kafka_message_t& message, News& news);
  void take_record(const rd_kafka_message_t& message, News& news);
  void wake_on(rd_kafka_queue_t* queue);
  static rd_kafka_resp_err_t time_requests(rd_kafka_t* client, const rd_kafka_conf_t* conf, void* self,
                                           char* error, std::size_t error_size);

  Properties properties_;
  std::string topic_;
  // The key of each record, which tells ours from another replica's.
  std::string sender_;
  std::function<void()> wake_;
  std::size_t queued_ = 0;
  std::vector<Delivery> refused_;
  std::set<std::int32_t> reading_;
  std::set<std::int32_t> warm_;
  std::mutex requests_mutex_;
  model::RoundTrips requests_;

  // In the order that they can be destroyed in, from the last.
  Login producer_login_;
  Login consumer_login_;
  Client producer_;
  Client consumer_;
  Topic produced_topic_;
  Topic consumed_topic_;
  Queue deliveries_;
  Queue records_;
};

}  // namespace tidemark::rdkafka
