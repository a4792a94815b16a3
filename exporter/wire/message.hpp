// Requests and replies, and the headers around them.
#pragma once

#include <functional>
#include <string>

#include "model/api.hpp"
#include "wire/codec.hpp"

namespace tidemark::wire {

using Version = std::int16_t;

struct VersionRange {
  Version oldest = 0;
  Version newest = 0;
};

struct Request {
  model::ApiKey api{};
  // The versions that `encode` and the API's decoder know.
  VersionRange versions;
  // Runs once the connection has chosen a version, so it owns what it writes.
  std::function<void(Writer&, Version)> encode;
};

// For a request that reads the same in each of its versions.
Request fixed_request(model::ApiKey api, VersionRange versions, Writer& body);

struct Reply {
  Version version = 0;
  std::string frame;
  std::size_t header_size = 0;

  [[nodiscard]] Reader body() const { return Reader(std::string_view(frame).substr(header_size)); }
};

// The bytes to send, with their length in front.
std::string frame_request(const Request& request, Version version, std::int32_t correlation_id,
                          std::string_view client_id);

// `frame` is what followed the length.
Reply open_reply(model::ApiKey api, Version version, std::int32_t correlation_id, std::string frame);

}  // namespace tidemark::wire
