// Kafka's request types, by the numbers and names that its protocol guide gives them.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace tidemark::model {

enum class ApiKey : std::int16_t {
  produce = 0,
  fetch = 1,
  list_offsets = 2,
  metadata = 3,
  offset_fetch = 9,
  find_coordinator = 10,
  describe_groups = 15,
  list_groups = 16,
  sasl_handshake = 17,
  api_versions = 18,
  create_topics = 19,
  describe_acls = 29,
  describe_configs = 32,
  describe_log_dirs = 35,
  sasl_authenticate = 36,
  create_partitions = 37,
  consumer_group_describe = 69,
  share_group_describe = 77,
  streams_group_describe = 89,
  describe_share_group_offsets = 90,
};

// Told of each request that is sent, possibly from several threads.
using RequestObserver = std::function<void(ApiKey)>;

constexpr std::string_view name(ApiKey key) {
  switch (key) {
    case ApiKey::produce:
      return "Produce";
    case ApiKey::fetch:
      return "Fetch";
    case ApiKey::list_offsets:
      return "ListOffsets";
    case ApiKey::metadata:
      return "Metadata";
    case ApiKey::offset_fetch:
      return "OffsetFetch";
    case ApiKey::find_coordinator:
      return "FindCoordinator";
    case ApiKey::describe_groups:
      return "DescribeGroups";
    case ApiKey::list_groups:
      return "ListGroups";
    case ApiKey::sasl_handshake:
      return "SaslHandshake";
    case ApiKey::api_versions:
      return "ApiVersions";
    case ApiKey::create_topics:
      return "CreateTopics";
    case ApiKey::describe_acls:
      return "DescribeAcls";
    case ApiKey::describe_configs:
      return "DescribeConfigs";
    case ApiKey::describe_log_dirs:
      return "DescribeLogDirs";
    case ApiKey::sasl_authenticate:
      return "SaslAuthenticate";
    case ApiKey::create_partitions:
      return "CreatePartitions";
    case ApiKey::consumer_group_describe:
      return "ConsumerGroupDescribe";
    case ApiKey::share_group_describe:
      return "ShareGroupDescribe";
    case ApiKey::streams_group_describe:
      return "StreamsGroupDescribe";
    case ApiKey::describe_share_group_offsets:
      return "DescribeShareGroupOffsets";
  }
  return "Other";
}

}  // namespace tidemark::model
