// An HTTP/1.1 server on one thread. Its routes are passed in.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tidemark::auth {
class TlsServer;
}

namespace tidemark::http {

using Headers = std::map<std::string, std::string>;

struct Request {
  std::string query;
  std::string body;
  bool accepts_gzip = false;
  std::string authorization;
};

struct Response {
  unsigned status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  bool gzipped = false;
  // Sent one after another. Shared, so that many responses can hold one copy.
  std::vector<std::shared_ptr<const std::string>> body;
  Headers headers;
};

Response text_response(unsigned status, std::string text);

// To be called once, from any thread.
using Respond = std::function<void(Response)>;

struct Route {
  enum class Method : std::uint8_t { get, post };

  Method method{};
  std::string path;
  // Runs on the server's thread, so it hands slow work to another.
  std::function<void(Request, Respond)> handle;
};

// What a reload can change of a site.
struct Protection {
  // Null for plain text.
  std::shared_ptr<const auth::TlsServer> tls;
  // If set, a POST needs it as its bearer token.
  std::string token;
  // For every response.
  Headers headers;
};

struct Site {
  std::string name;
  // Empty for every interface.
  std::string host;
  std::uint16_t port = 0;
  std::vector<Route> routes;
  std::size_t max_body_bytes = 0;
  // Asked for each connection and each request.
  std::function<Protection()> protection = [] { return Protection{}; };
  // Told the status of each POST that is turned away before its route sees it.
  std::function<void(unsigned)> on_refusal;
  // Longer than any usual scrape interval, so that Prometheus keeps its connection.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(150);
  std::chrono::milliseconds transfer_timeout = std::chrono::seconds(30);
};

// By site and limit.
using Refusals = std::map<std::pair<std::string, std::string_view>, std::uint64_t>;

class Server {
 public:
  Server();
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // Returns the port, which the system chooses if the site's is 0. Throws std::runtime_error.
  std::uint16_t listen(Site site);
  void start();
  // No route is called after this returns.
  void stop();

  // The requests and connections that each limit has ended. For any thread.
  [[nodiscard]] Refusals refusals() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark::http
