#include "rdkafka/client.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <tuple>

#include "model/text.hpp"

namespace tidemark::rdkafka {

Conf make_conf(const Properties& properties) {
  Conf conf(rd_kafka_conf_new());
  for (const auto& [name, value] : properties) {
    // librdkafka's own message is left unread, because it repeats the value.
    std::array<char, 256> unread{};
    const auto result =
        rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), unread.data(), unread.size());
    if (result == RD_KAFKA_CONF_OK) continue;
    throw std::invalid_argument(
        fmt::format("{}: librdkafka {} {}; see its CONFIGURATION.md", model::named("property", name),
                    rd_kafka_version_str(),
                    result == RD_KAFKA_CONF_UNKNOWN ? "has no such property" : "does not accept this value"));
  }
  return conf;
}

Client make_client(rd_kafka_type_t type, Conf conf) {
  std::array<char, 512> reason{};
  Client client(rd_kafka_new(type, conf.get(), reason.data(), reason.size()));
  if (!client)
    throw std::invalid_argument(fmt::format("librdkafka refuses the properties: {}", reason.data()));
  std::ignore = conf.release();  // the client owns it now
  return client;
}

bool version_is_before(int major, int minor, int patch) {
  return rd_kafka_version() / 0x100 < (major * 0x10000) + (minor * 0x100) + patch;
}

}  // namespace tidemark::rdkafka
