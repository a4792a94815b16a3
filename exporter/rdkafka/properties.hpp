// Users' connection properties, which have librdkafka's names and serve both Kafka stacks.
#pragma once

#include <string_view>

#include "auth/security.hpp"
#include "rdkafka/client.hpp"

namespace tidemark::rdkafka {

// In lower case, and without the aliases that would let one property be set twice.
std::string canonical_name(std::string_view name);

// The value is a path, or `probe` for the system's CA certificates.
bool is_path_property(std::string_view canonical);

// Throws std::invalid_argument if the property is wrong, or bears on security and would not be honoured.
void check_property(const std::string& canonical, const std::string& value);

// What checked properties ask of our own connections. Throws std::invalid_argument if they do not go
// together.
auth::Security security_of(const Properties& properties);

}  // namespace tidemark::rdkafka
