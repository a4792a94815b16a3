// A proxy in front of each real broker's detour listener, for what a real broker cannot be made to do.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "support/net.hpp"
#include "wire/message.hpp"

namespace tidemark::test {

class Detour {
 public:
  struct HangUp : std::exception {};
  // In place of a reply, the client gets these bytes.
  struct Instead : std::exception {
    explicit Instead(std::string sent) : bytes(std::move(sent)) {}
    std::string bytes;
  };
  // May change a reply's body, throw Instead, or throw HangUp to close the connection. It runs on several
  // threads.
  using Rewrite = std::function<void(model::ApiKey, std::string& body)>;

  explicit Detour(Rewrite rewrite = {});
  ~Detour();
  Detour(const Detour&) = delete;
  Detour& operator=(const Detour&) = delete;

  // The exporter's flag for going through it. It holds whether or not a Detour runs.
  static std::string server_flag();

  // In a rewrite, the broker that the reply is from.
  static int replying_broker() { return current_broker; }

  // Requests that have passed, by broker and API.
  std::map<int, std::map<model::ApiKey, int>> requests();

 private:
  void accept_all(const Socket& listener, int broker);
  void relay(const Socket& client, const Socket& upstream, int broker);

  static inline thread_local int current_broker = 0;
  Rewrite rewrite_;
  std::mutex mutex_;
  bool stopping_ = false;
  std::map<int, std::map<model::ApiKey, int>> requests_;
  std::list<Socket> sockets_;
  std::list<std::jthread> threads_;
};

// Makes the brokers advertise nothing newer than these versions; -1 hides a request altogether.
Detour::Rewrite limit_versions(std::map<model::ApiKey, wire::Version> newest);

}  // namespace tidemark::test
