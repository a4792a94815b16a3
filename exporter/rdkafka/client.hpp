// Owners for librdkafka's C handles, and the making of a client.
#pragma once

#include <librdkafka/rdkafka.h>

#include <map>
#include <memory>
#include <string>

namespace tidemark::rdkafka {

template <auto destroy>
struct Deleter {
  template <class Handle>
  void operator()(Handle* handle) const {
    destroy(handle);
  }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<Handle, Deleter<destroy>>;

using Client = Owned<rd_kafka_t, rd_kafka_destroy>;
using Conf = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;

using Properties = std::map<std::string, std::string>;

// These throw std::invalid_argument. The message names the property, and never shows its value.
Conf make_conf(const Properties& properties);
Client make_client(rd_kafka_type_t type, Conf conf);

bool version_is_before(int major, int minor, int patch);

}  // namespace tidemark::rdkafka
