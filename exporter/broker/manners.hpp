// What one broker has asked of us, or shown that it cannot take. It outlives each connection.
#pragma once

#include <map>

#include "broker/pool.hpp"
#include "wire/api_versions.hpp"

namespace tidemark::broker {

class Manners {
 public:
  explicit Manners(const Options& options)
      : patience_(options.timeout), avoidance_(6 * options.longest_backoff) {}

  // Or else why the request is not to be sent.
  [[nodiscard]] model::Result<wire::Version> choose_version(const wire::Request& request,
                                                            const wire::BrokerVersions& versions,
                                                            model::Instant now) const;

  // Returns how much longer the next reply may take.
  model::Duration note_throttle(const wire::Reply& reply, model::Instant now);
  // How long to wait before sending. A throttle that is too long to wait out fails the requests instead.
  [[nodiscard]] model::Duration pause(model::Instant now) const;

  // For a few cycles.
  void avoid(model::ApiKey api, model::Instant now) { avoided_until_[api] = now + avoidance_; }

 private:
  model::Duration patience_;
  model::Duration avoidance_;
  model::Instant throttled_until_;
  std::map<model::ApiKey, model::Instant> avoided_until_;
};

}  // namespace tidemark::broker
