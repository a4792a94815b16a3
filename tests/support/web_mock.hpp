// A server on loopback that stands in for a token server or for AWS.
#pragma once

#include <mutex>

#include "http/server.hpp"
#include "support/net.hpp"

namespace tidemark::test {

class WebMock {
 public:
  using Answer = std::function<http::Response(const http::Request&)>;

  WebMock(http::Route::Method method, Answer answer) {
    const auto handle = [this, reply = std::move(answer)](const http::Request& request,
                                                          const http::Respond& respond) {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request);
      respond(reply(request));
    };
    port_ = server_.listen(
        {.host = "127.0.0.1", .routes = {{method, "/mock", handle}}, .max_body_bytes = 65'536});
    server_.start();
  }

  [[nodiscard]] std::string url() const { return "http://" + loopback(port_) + "/mock"; }
  std::vector<http::Request> requests() {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  std::mutex mutex_;
  std::vector<http::Request> requests_;
  std::uint16_t port_ = 0;
  http::Server server_;
};

}  // namespace tidemark::test
