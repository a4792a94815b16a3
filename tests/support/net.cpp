#include "support/net.hpp"

#include <curl/curl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "wire/codec.hpp"

namespace tidemark::test {
namespace {

// Returns the socket, or -1.
int open_socket(std::uint16_t port, int (*attach)(int, const sockaddr*, socklen_t)) {
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (attach(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return descriptor;
  close(descriptor);
  return -1;
}

std::size_t append_to(char* bytes, std::size_t size, std::size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, size * count);
  return size * count;
}

template <class Prepare>
HttpReply perform(const std::string& url, Prepare prepare) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  HttpReply reply;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_NOPROXY, "*");
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, 60L);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append_to);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl.get(), CURLOPT_HEADERDATA, &reply.headers);
  prepare(curl.get());
  if (curl_easy_perform(curl.get()) == CURLE_OK)
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

}  // namespace

std::uint16_t free_port() {
  static auto next = static_cast<std::uint16_t>(20'000 + (getpid() % 20 * 500));
  while (true) {
    const std::uint16_t port = next++;
    const int descriptor = open_socket(port, bind);
    if (descriptor < 0) continue;
    close(descriptor);
    return port;
  }
}

Socket Socket::connect_to(std::uint16_t port) { return Socket(open_socket(port, connect)); }

Socket Socket::listen_on(std::uint16_t port) {
  Socket listener(open_socket(port, bind));
  if (!listener.is_open() || listen(listener.descriptor_, SOMAXCONN) != 0)
    throw std::runtime_error("cannot listen on " + loopback(port));
  return listener;
}

Socket::Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Socket::~Socket() {
  if (is_open()) close(descriptor_);
}

Socket Socket::accept() const { return Socket(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC)); }

void Socket::send(const std::string& bytes) const {
  ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string Socket::receive(std::size_t length) const {
  std::string bytes(length, '\0');
  const ssize_t received = recv(descriptor_, bytes.data(), length, MSG_WAITALL);
  bytes.resize(received > 0 ? static_cast<std::size_t>(received) : 0);
  return bytes;
}

std::string Socket::receive_some() const {
  std::string bytes(std::size_t{64} << 10U, '\0');
  const ssize_t received = recv(descriptor_, bytes.data(), bytes.size(), 0);
  bytes.resize(received > 0 ? static_cast<std::size_t>(received) : 0);
  return bytes;
}

std::string Socket::receive_frame() const {
  const std::string prefix = receive(4);
  if (prefix.size() < 4) return "";
  const auto length = static_cast<std::size_t>(wire::Reader(prefix).int32());
  std::string frame = receive(length);
  return frame.size() == length ? frame : "";
}

std::string framed(const std::string& message) {
  return wire::Writer().int32(static_cast<std::int32_t>(message.size())).raw(message).take();
}

void Socket::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }

HttpReply http_get(const std::string& url, bool gzip) {
  return perform(
      url, [&](CURL* curl) { curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, gzip ? "gzip" : nullptr); });
}

HttpReply http_post(const std::string& url, const std::string& body,
                    const std::vector<std::string>& headers) {
  curl_slist* list = nullptr;
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> release(list, curl_slist_free_all);
  return perform(url, [&](CURL* curl) {
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
  });
}

}  // namespace tidemark::test
