// Sockets and HTTP on loopback.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tidemark::test {

// Free now, below the ephemeral range, and never returned twice.
std::uint16_t free_port();

inline std::string loopback(std::uint16_t port) { return "127.0.0.1:" + std::to_string(port); }

class Socket {
 public:
  // Not open if nothing listens.
  static Socket connect_to(std::uint16_t port);
  // Throws if the port is taken.
  static Socket listen_on(std::uint16_t port);
  Socket(Socket&& other) noexcept;
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] Socket accept() const;
  void send(const std::string& bytes) const;
  // Fewer bytes mean that the peer has closed.
  [[nodiscard]] std::string receive(std::size_t length) const;
  // What has arrived, as soon as anything has. Empty when the peer has closed.
  [[nodiscard]] std::string receive_some() const;
  // One of Kafka's messages, without its length. Empty when the peer has closed.
  [[nodiscard]] std::string receive_frame() const;
  // Ends the calls that are blocked on it.
  void shut_down() const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  int descriptor_;
};

// With its length in front.
std::string framed(const std::string& message);

struct HttpReply {
  // 0 if there was none.
  long status = 0;
  std::string headers;
  // Decompressed.
  std::string body;
};

HttpReply http_get(const std::string& url, bool gzip = true);
HttpReply http_post(const std::string& url, const std::string& body,
                    const std::vector<std::string>& headers = {});

}  // namespace tidemark::test
