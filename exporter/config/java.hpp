// The properties of Kafka's Java client that librdkafka lacks.
#pragma once

#include <optional>
#include <string>

namespace tidemark::config {

// What to write in its place. None if the name is not known as Java's alone.
std::optional<std::string> advice_on_java_property(const std::string& name, const std::string& value);

// It is about producing, consuming or a store's format, so a file that is shared with other clients may keep
// it.
bool is_for_other_clients(const std::string& name);

struct JaasLogin {
  std::string username;
  std::string password;
};

// The value of sasl.jaas.config. Throws std::invalid_argument, which never quotes it.
JaasLogin parse_jaas(const std::string& text);

// Undoes backslash escapes, in a properties file or in one of JAAS's strings.
std::string unescape(std::string_view text);

}  // namespace tidemark::config
