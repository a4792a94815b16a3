#include "broker/manners.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark::broker {
namespace {

using model::Duration;
using model::Failure;

// Far above what a quota gives. It keeps a wrong number from blinding the exporter for weeks.
constexpr Duration longest_throttle = std::chrono::minutes(5);

}  // namespace

model::Result<wire::Version> Manners::choose_version(const wire::Request& request,
                                                     const wire::BrokerVersions& versions,
                                                     model::Instant now) const {
  if (throttled_until_ - now > patience_) {
    return Failure{model::cause::throttled,
                   "a broker throttles the exporter for longer than collect.timeout; raise its quota, or "
                   "collect.interval"};
  }
  const auto avoided = avoided_until_.find(request.api);
  const bool is_avoided = avoided != avoided_until_.end() && now < avoided->second;
  const auto version = wire::negotiate(versions, request.api, request.versions);
  if (version && !is_avoided) return *version;
  return Failure{
      model::cause::unsupported,
      fmt::format("a broker {} {}; the families that need it are left out",
                  version ? "closes the connection on" : "has no usable version of", name(request.api))};
}

Duration Manners::note_throttle(const wire::Reply& reply, model::Instant now) {
  // Every reply after the login starts with it.
  wire::Reader in = reply.body();
  const std::chrono::milliseconds told(in.remaining() < sizeof(std::int32_t) ? 0 : in.int32());
  const Duration throttle = std::clamp<Duration>(told, {}, longest_throttle);
  throttled_until_ = std::max(throttled_until_, now + throttle);
  return std::min(throttle, patience_);
}

Duration Manners::pause(model::Instant now) const {
  const Duration left = throttled_until_ - now;
  return left > patience_ ? Duration{} : std::max(left, Duration{});
}

}  // namespace tidemark::broker
