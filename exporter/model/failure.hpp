// Expected failures as values: what went wrong, and what to do about it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/api.hpp"

namespace tidemark::model {

struct Failure {
  // The `error` label: Kafka's name for an error code, or one of `cause`.
  std::string error;
  // For the log. It must read the same on every cycle, since that is how a lasting fault is recognised.
  std::string message;
};

// Failures that have no Kafka error code.
namespace cause {
inline constexpr const char* name_lookup = "NAME_LOOKUP_FAILED";
inline constexpr const char* connection = "CONNECTION_FAILED";
inline constexpr const char* closed = "CONNECTION_CLOSED";
inline constexpr const char* tls = "TLS_FAILED";
inline constexpr const char* login = "SASL_AUTHENTICATION_FAILED";
inline constexpr const char* timeout = "TIMED_OUT";
inline constexpr const char* malformed = "MALFORMED_REPLY";
inline constexpr const char* too_large = "REPLY_TOO_LARGE";
inline constexpr const char* long_name = "NAME_TOO_LONG";
inline constexpr const char* unsupported = "UNSUPPORTED_VERSION";
inline constexpr const char* throttled = "THROTTLED";
inline constexpr const char* librdkafka = "LIBRDKAFKA_ERROR";
}  // namespace cause

template <class Value>
class Result {
 public:
  Result(Value value) : outcome_(std::move(value)) {}
  Result(Failure failure) : outcome_(std::move(failure)) {}

  explicit operator bool() const { return outcome_.index() == 0; }
  Value& operator*() { return std::get<0>(outcome_); }
  const Value& operator*() const { return std::get<0>(outcome_); }
  Value* operator->() { return &**this; }
  const Value* operator->() const { return &**this; }
  [[nodiscard]] const Failure& failure() const { return std::get<1>(outcome_); }

 private:
  std::variant<Value, Failure> outcome_;
};

struct Fault {
  ApiKey api;
  Failure failure;
};
using Faults = std::vector<Fault>;

// The codes that change what the exporter does. Others are only named.
enum class ErrorCode : std::int16_t {
  none = 0,
  unknown_topic_or_partition = 3,
  topic_authorization_failed = 29,
  group_authorization_failed = 30,
  cluster_authorization_failed = 31,
  unsupported_sasl_mechanism = 33,
  illegal_sasl_state = 34,
  unsupported_version = 35,
  security_disabled = 54,
  group_id_not_found = 69,
};

// Adds a broker's error code for `subject` (such as `group "billing"`), with its cure. Something that was
// deleted between two requests of a cycle is no fault.
void add_refusal(Faults& faults, ApiKey api, ErrorCode code, std::string_view subject);

}  // namespace tidemark::model
