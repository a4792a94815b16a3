// A bad network in front of one broker.
#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "support/net.hpp"

namespace tidemark::test {

class Proxy {
 public:
  enum class Harm : std::uint8_t { none, cut_mid_reply, drip };

  // Each round trip takes `delay` longer.
  Proxy(std::uint16_t port, std::uint16_t upstream, std::chrono::milliseconds delay = {});
  ~Proxy();
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;

  // With `spare_first_reply`, a client can connect and then gets nowhere.
  void harm(Harm harm, bool spare_first_reply = false) {
    spare_first_reply_ = spare_first_reply;
    harm_ = harm;
  }

  // How often clients have sent something after a reply.
  [[nodiscard]] int round_trips() const { return round_trips_; }

 private:
  struct Passage {
    Socket client;
    Socket broker;
    std::atomic<bool> has_replied = false;
    std::atomic<bool> is_over = false;
    std::jthread requests;
    std::jthread replies;

    void end();
  };

  void accept_all();
  void pass_requests(Passage& passage);
  void pass_replies(Passage& passage);

  Socket listener_;
  std::uint16_t upstream_;
  std::chrono::milliseconds delay_;
  std::atomic<Harm> harm_ = Harm::none;
  std::atomic<bool> spare_first_reply_ = false;
  std::atomic<int> round_trips_ = 0;
  std::jthread acceptor_;
};

}  // namespace tidemark::test
