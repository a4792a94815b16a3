#include "wire/api_versions.hpp"

#include <algorithm>

namespace tidemark::wire {

Request api_versions_request() {
  return fixed_request(model::ApiKey::api_versions, {3, 3},
                       Writer().string("tidemark").string(TIDEMARK_VERSION).end());
}

BrokerVersions read_api_versions(const Reply& reply) {
  Reader in = reply.body();
  BrokerVersions versions;
  if (in.error() != model::ErrorCode::none) return versions;
  in.structs([&] {
    const model::ApiKey api{in.int16()};
    versions[api] = {in.int16(), in.int16()};
  });
  return versions;
}

std::optional<Version> negotiate(const BrokerVersions& broker, model::ApiKey api, VersionRange ours) {
  const auto theirs = broker.find(api);
  if (theirs == broker.end()) return std::nullopt;
  const Version version = std::min(ours.newest, theirs->second.newest);
  if (version < std::max(ours.oldest, theirs->second.oldest)) return std::nullopt;
  return version;
}

}  // namespace tidemark::wire
