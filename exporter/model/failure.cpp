#include "model/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tidemark::model {
namespace {

struct KnownError {
  std::int16_t code;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view passes = "this passes by itself while leaders or coordinators move";
constexpr std::string_view see_broker = "see the broker's log";

constexpr auto known_errors = std::to_array<KnownError>({
    {-1, "UNKNOWN_SERVER_ERROR", see_broker},
    {5, "LEADER_NOT_AVAILABLE", passes},
    {6, "NOT_LEADER_OR_FOLLOWER", passes},
    {7, "REQUEST_TIMED_OUT", see_broker},
    {14, "COORDINATOR_LOAD_IN_PROGRESS", passes},
    {15, "COORDINATOR_NOT_AVAILABLE", "if it lasts, check the partitions of __consumer_offsets"},
    {16, "NOT_COORDINATOR", passes},
    {17, "INVALID_TOPIC_EXCEPTION", "a name is up to 249 letters, digits, dots, dashes and underscores"},
    {24, "INVALID_GROUP_ID", "leave the group out with --group.exclude"},
    {29, "TOPIC_AUTHORIZATION_FAILED", "grant Describe on the topics to the exporter's user"},
    {30, "GROUP_AUTHORIZATION_FAILED",
     "grant Describe on the group to the exporter's user, or leave it out with --group.exclude"},
    {31, "CLUSTER_AUTHORIZATION_FAILED", "grant Describe on the cluster to the exporter's user"},
    {35, "UNSUPPORTED_VERSION", "the families that need this request are left out"},
    {42, "INVALID_REQUEST", see_broker},
    {56, "KAFKA_STORAGE_ERROR", "a log directory is offline; see the broker's log"},
    {74, "FENCED_LEADER_EPOCH", passes},
    {75, "UNKNOWN_LEADER_EPOCH", passes},
    {78, "OFFSET_NOT_AVAILABLE", passes},
});

}  // namespace

void add_refusal(Faults& faults, ApiKey api, ErrorCode code, std::string_view subject) {
  if (code == ErrorCode::none || code == ErrorCode::unknown_topic_or_partition ||
      code == ErrorCode::group_id_not_found) {
    return;
  }
  const auto value = static_cast<std::int16_t>(code);
  const auto* known = std::ranges::find(known_errors, value, &KnownError::code);
  const bool is_known = known != known_errors.end();
  std::string name = is_known ? std::string(known->name) : fmt::format("ERROR_{}", value);
  std::string_view advice = is_known ? known->advice : see_broker;
  if (api == ApiKey::describe_configs && code == ErrorCode::topic_authorization_failed) {
    advice = "grant DescribeConfigs on the topic to the exporter's user";
  }
  std::string message = fmt::format("{}: {}; {}", subject, name, advice);
  faults.push_back({api, {std::move(name), std::move(message)}});
}

}  // namespace tidemark::model
