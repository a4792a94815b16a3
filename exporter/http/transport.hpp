// One stream type with or without TLS, so that Beast is compiled once.
#pragma once

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <optional>

#include "auth/tls_server.hpp"

namespace tidemark::http {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::ip::tcp;

inline constexpr auto error_as_value = asio::as_tuple(asio::use_awaitable);

class Transport {
 public:
  using executor_type =
      beast::tcp_stream::executor_type;  // NOLINT(readability-identifier-naming): Asio's name

  explicit Transport(tcp::socket socket) : tcp_(std::move(socket)) {}

  awaitable<beast::error_code> start_tls(const auth::TlsServer& server) {
    asio::ssl::context context(server.share_context());
    auto& tls = tls_.emplace(tcp_, context);
    const auto [error] = co_await tls.async_handshake(asio::ssl::stream_base::server, error_as_value);
    co_return error || server.admits(tls.native_handle()) ? error : asio::error::access_denied;
  }

  beast::tcp_stream& plain() { return tcp_; }
  executor_type get_executor() { return tcp_.get_executor(); }

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    return tls_ ? tls_->async_read_some(buffers, std::forward<Token>(token))
                : tcp_.async_read_some(buffers, std::forward<Token>(token));
  }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return tls_ ? tls_->async_write_some(buffers, std::forward<Token>(token))
                : tcp_.async_write_some(buffers, std::forward<Token>(token));
  }

 private:
  beast::tcp_stream tcp_;
  std::optional<asio::ssl::stream<beast::tcp_stream&>> tls_;
};

}  // namespace tidemark::http
