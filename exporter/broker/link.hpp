// One address's connection, as the pool sees it: jobs go in, answers come out, and it mends itself.
#pragma once

#include <memory>
#include <vector>

#include "broker/pool.hpp"
#include "wire/api_versions.hpp"

namespace tidemark::broker {

class Link {
 public:
  virtual ~Link() = default;

  // Fails the job at once while the link is down.
  virtual void submit(std::shared_ptr<Job> job) = 0;
  // Closes the connection for good.
  virtual void retire() = 0;
  [[nodiscard]] virtual bool is_up() const = 0;
  [[nodiscard]] virtual const wire::BrokerVersions& versions() const = 0;
};

// The event loop that links run on. It and Link are interfaces only to keep Asio within one source file.
class Network {
 public:
  static std::unique_ptr<Network> create(const Options& options, model::RequestObserver on_request);
  virtual ~Network() = default;

  virtual std::shared_ptr<Link> open(model::Address address, bool is_bootstrap) = 0;
  // Handles one event. False once `limit` has passed, or after stop().
  virtual bool run_one(model::Instant limit) = 0;
  // May be called from any thread.
  virtual void stop() = 0;
};

}  // namespace tidemark::broker
