// Users' connection properties, which have librdkafka's names and serve both Kafka stacks.
#pragma once

#include <string_view>

#include "rdkafka/client.hpp"

namespace tidemark::rdkafka {

// What a security property needs in order to have an effect.
enum class Scope : std::uint8_t { any, tls, sasl, password, token_server, token, kerberos };

Scope scope_of(std::string_view canonical);

// In lower case, and without the aliases that would let one property be set twice.
std::string canonical_name(std::string_view name);

// The value is a path, or `probe` for the system's CA certificates.
bool is_path_property(std::string_view canonical);

bool is_set_by_the_exporter(std::string_view canonical);

// Throws std::invalid_argument if the property is wrong, or bears on security and would not be honoured.
void check_property(const std::string& canonical, const std::string& value);

// Without those for tokens and tickets, which the exporter gets for it.
Properties for_librdkafka(Properties properties);

}  // namespace tidemark::rdkafka
