// ApiVersions: which requests a broker speaks.
#pragma once

#include <map>
#include <optional>

#include "wire/message.hpp"

namespace tidemark::wire {

using BrokerVersions = std::map<model::ApiKey, VersionRange>;

Request api_versions_request();

// Empty when the broker is too old for the request itself.
BrokerVersions read_api_versions(const Reply& reply);

// The newest version that both sides know.
std::optional<Version> negotiate(const BrokerVersions& broker, model::ApiKey api, VersionRange ours);

}  // namespace tidemark::wire
