// Connections to a cluster's brokers. Its calls block, while the brokers are asked at the same time.
#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "auth/security.hpp"
#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::broker {

struct Options {
  std::vector<model::Address> bootstrap;
  auth::Security security;
  std::string client_id = "tidemark";
  // For each call below, connecting included.
  model::Duration timeout = std::chrono::seconds(10);
  model::Duration longest_backoff = std::chrono::seconds(5);
  // How much of the timeout a call waits for a name look-up.
  model::Duration name_patience = std::chrono::hours(1);
};

struct Call {
  model::BrokerId broker{};
  wire::Request request;
};

using Answer = model::Result<wire::Reply>;

// A job without requests only makes sure of the connection.
struct Job {
  std::vector<wire::Request> requests;
  model::Instant deadline;
  std::vector<Answer> answers;
  bool done = false;
};

// A broker that fails or misses the timeout is skipped, with that failure as its answer, until a reconnect in
// the background succeeds. "Background" is any time spent inside this class: one thread uses it.
class Pool {
 public:
  // A stop request makes every call return at once.
  Pool(Options options, model::RequestObserver on_request, std::stop_token stop);
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // Asks a broker that is connected, or else all known addresses. The result is one reply or else every
  // failure. Each set_brokers moves on to the next broker, since one that is cut off from the controller
  // goes on giving old metadata.
  std::vector<Answer> ask_any(const wire::Request& request);

  // Follows the cluster's membership, and connects to the brokers that are new.
  void set_brokers(std::span<const model::Broker> brokers);

  // One answer for each call, in order. Without TLS, calls to one broker are pipelined.
  std::vector<Answer> exchange(std::vector<Call> calls);

  // Starts a call and does not wait. It takes a second connection, because a broker answers each in order and
  // this one may be slow. Null for an unknown broker.
  std::shared_ptr<const Job> start_aside(Call call);

  void wait_until(model::Instant time, const std::function<bool()>& or_until = [] { return false; });

  // The next set_brokers tries the skipped brokers again, and waits for them.
  void forget_failures();

  [[nodiscard]] bool is_up(model::BrokerId broker) const;
  [[nodiscard]] bool supports(model::BrokerId broker, model::ApiKey api, wire::Version version) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark::broker
