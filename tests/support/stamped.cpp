#include "support/stamped.hpp"

#include <sstream>

#include "support/kafka.hpp"
#include "support/traffic.hpp"

namespace tidemark::test {
namespace {

constexpr int patience_ms = 60'000;

void check(rd_kafka_error_t* result) {
  const rdkafka::Owned<rd_kafka_error_t, rd_kafka_error_destroy> error(result);
  if (error) throw std::runtime_error(rd_kafka_error_string(error.get()));
}

void count_delivery(rd_kafka_t* /*client*/, const rd_kafka_message_t* record, void* delivered) {
  if (record->err == RD_KAFKA_RESP_ERR_NO_ERROR) ++*static_cast<std::size_t*>(delivered);
}

}  // namespace

model::Millis wall_millis() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

Writer::Writer(const std::string& topic, int partition, rdkafka::Properties properties)
    : topic_(topic), partition_(partition) {
  if (!properties.contains("bootstrap.servers")) properties["bootstrap.servers"] = Kafka::shared().address();
  properties.insert({{"log_level", "0"}, {"enable.idempotence", "true"}});
  rdkafka::Conf conf = rdkafka::make_conf(properties);
  rd_kafka_conf_set_dr_msg_cb(conf.get(), count_delivery);
  rd_kafka_conf_set_opaque(conf.get(), &delivered_);
  producer_ = rdkafka::make_client(RD_KAFKA_PRODUCER, std::move(conf));
}

void Writer::write(std::span<const model::Millis> stamps) {
  static std::string payload(100, 'x');
  delivered_ = 0;
  for (const model::Millis stamp : stamps) {
    const auto fields = std::to_array<rd_kafka_vu_t>({
        {RD_KAFKA_VTYPE_TOPIC, {.cstr = topic_.c_str()}},
        {RD_KAFKA_VTYPE_PARTITION, {.i32 = partition_}},
        {RD_KAFKA_VTYPE_VALUE, {.mem = {payload.data(), payload.size()}}},
        {RD_KAFKA_VTYPE_TIMESTAMP, {.i64 = stamp}},
    });
    check(rd_kafka_produceva(client(), fields.data(), fields.size()));
  }
  rd_kafka_flush(client(), patience_ms);
  if (delivered_ != stamps.size()) throw std::runtime_error("not all records reached " + topic_);
}

Transaction::Transaction(const std::string& topic)
    : Writer(topic, 0,
             {{"transactional.id", unique_name("transaction")}, {"transaction.timeout.ms", "600000"}}) {
  check(rd_kafka_init_transactions(client(), patience_ms));
  check(rd_kafka_begin_transaction(client()));
}

void Transaction::commit() { check(rd_kafka_commit_transaction(client(), patience_ms)); }

std::map<model::Offset, model::Millis> read_stamps(const std::string& topic, int partition) {
  std::istringstream lines(must_run({"kcat", "-C", "-b", Kafka::shared().address(), "-t", topic, "-p",
                                     std::to_string(partition), "-e", "-q", "-f", "%o %T\n"}));
  std::map<model::Offset, model::Millis> stamps;
  for (model::Offset offset = 0; lines >> offset;) lines >> stamps[offset];
  return stamps;
}

}  // namespace tidemark::test
