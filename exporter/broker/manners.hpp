// What one broker has asked of us, or shown that it cannot take. It outlives each connection.
#pragma once

#include <map>
#include <set>

#include "broker/pool.hpp"
#include "wire/api_versions.hpp"

namespace tidemark::broker {

class Manners {
 public:
  explicit Manners(const Options& options) : patience_(options.timeout), cycle_(options.longest_backoff) {}

  // Or else why the request is not to be sent.
  [[nodiscard]] model::Result<wire::Version> choose_version(const wire::Request& request,
                                                            const wire::BrokerVersions& versions,
                                                            model::Instant now) const;

  // Returns how much longer the next reply may take.
  model::Duration note_throttle(const wire::Reply& reply, model::Instant now);
  // How long to wait before sending. A throttle that is too long to wait out fails the requests instead.
  [[nodiscard]] model::Duration pause(model::Instant now) const;

  void note_answer(model::ApiKey api) { answered_.insert(api); }
  // For a few cycles. For one, if it has been answered before, since then the fault is likely to pass.
  void avoid(model::ApiKey api, model::Instant now) {
    avoided_until_[api] = now + (answered_.contains(api) ? 1 : 6) * cycle_;
  }

 private:
  model::Duration patience_;
  model::Duration cycle_;
  std::set<model::ApiKey> answered_;
  model::Instant throttled_until_;
  std::map<model::ApiKey, model::Instant> avoided_until_;
};

}  // namespace tidemark::broker
