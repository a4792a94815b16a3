// HTTP on one connection. Only server.cpp includes this, so that Beast is compiled once.
#pragma once

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <sstream>

#include "http/headers.hpp"
#include "http/listener.hpp"
#include "http/transport.hpp"

namespace tidemark::http {

using beast::http::field;
using beast::http::verb;

// Beast's own reserves the announced length before any of it has arrived.
struct GrowingBody : beast::http::string_body {
  struct reader : beast::http::string_body::reader {  // NOLINT(readability-identifier-naming): Beast's name
    using beast::http::string_body::reader::reader;
    static void init(const boost::optional<std::uint64_t>& /*length*/, beast::error_code& error) {
      error = {};
    }
  };
};

using Parser = beast::http::request_parser<GrowingBody>;
using Head = Parser::value_type;

inline constexpr std::uint32_t max_header_bytes = 16U << 10U;
// While this much of all bodies is half received, only small ones go on.
inline constexpr std::size_t max_arriving_bytes = std::size_t{96} << 20U;
inline constexpr std::size_t small_body_bytes = std::size_t{128} << 10U;
// While responses of this much are under way, those whose readers are slow make room.
inline constexpr std::size_t max_leaving_bytes = std::size_t{64} << 20U;
inline constexpr auto slow_reader = std::chrono::seconds(2);
inline constexpr auto not_writing = std::chrono::steady_clock::time_point::max();
inline constexpr auto linger_timeout = std::chrono::seconds(2);

inline std::string_view view(beast::string_view text) { return {text.data(), text.size()}; }

class Session {
 public:
  Session(tcp::socket socket, Listener& listener)
      : stream_(std::move(socket)),
        listener_(listener),
        place_(listener.sessions.insert(listener.sessions.end(), this)) {}
  ~Session() { leave(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  static awaitable<void> run(std::unique_ptr<Session> self) {
    bool goes_on = co_await self->begin();
    // GCC 12 miscompiles a co_await in a loop's condition.
    while (goes_on) goes_on = co_await self->serve_one();
    co_await self->linger();
  }

  void evict() {
    leave();
    stream_.plain().close();
  }

  [[nodiscard]] bool awaits_response() const { return awaits_response_; }

 private:
  void leave() {
    if (place_) listener_.sessions.erase(*place_);
    place_.reset();
  }

  // These two return whether the connection goes on.

  awaitable<bool> begin() {
    protection_ = listener_.site.protection();
    if (!protection_.tls) co_return true;
    stream_.plain().expires_after(listener_.site.transfer_timeout);
    const beast::error_code error = co_await stream_.start_tls(*protection_.tls);
    listener_.count_if_timeout(error, Limit::transfer_time);
    co_return !error;
  }

  awaitable<bool> serve_one() {
    Parser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(listener_.site.max_body_bytes);
    stream_.plain().expires_after(listener_.site.idle_timeout);
    beast::error_code error =
        std::get<0>(co_await beast::http::async_read_header(stream_, buffer_, parser, error_as_value));
    listener_.count_if_timeout(error, Limit::idle_time);
    if (place_) listener_.sessions.splice(listener_.sessions.end(), listener_.sessions, *place_);
    stream_.plain().expires_after(listener_.site.transfer_timeout);

    // A connection that was let in under other certificates has to come in again. Clients retry on a new one.
    const Protection earlier = std::exchange(protection_, listener_.site.protection());
    if (earlier.tls != protection_.tls) co_return false;

    Head& head = parser.get();
    const Route* route = find_route(head);
    std::optional<Response> response = error ? std::nullopt : check(head, route);
    if (!error && !response && !parser.is_done()) error = co_await read_body(parser);
    if (error) {
      response = explain(error);
      if (!response) co_return false;
    }
    if (!response) {
      response = co_await call(*route, head);
    } else if (route != nullptr && head.method() == verb::post && listener_.site.on_refusal) {
      listener_.site.on_refusal(response->status);
    }
    if (const auto limit = limit_behind(response->status)) listener_.count(*limit);
    const bool keep_alive = !error && parser.is_done() && head.keep_alive();
    error = co_await write(*response, head, route, keep_alive);
    listener_.count_if_timeout(error, Limit::transfer_time);
    co_return keep_alive && !error;
  }

  [[nodiscard]] const Route* find_route(const Head& head) const {
    const std::string_view target = view(head.target());
    const auto& routes = listener_.site.routes;
    const auto found = std::ranges::find(routes, target.substr(0, target.find('?')), &Route::path);
    return found == routes.end() ? nullptr : &*found;
  }

  // The refusal that the header alone calls for, if any.
  [[nodiscard]] std::optional<Response> check(const Head& head, const Route* route) const {
    if (route == nullptr) return text_response(404, "not found");
    if (route->method == Route::Method::get) {
      if (head.method() == verb::get || head.method() == verb::head) return std::nullopt;
      return text_response(405, "use GET");
    }
    if (head.method() != verb::post) return text_response(405, "use POST");
    const std::string& token = protection_.token;
    if (!token.empty() && !bears_token(view(head[field::authorization]), token)) {
      Response refusal = text_response(401, "send the exporter's clients.token as Authorization: Bearer");
      refusal.headers["WWW-Authenticate"] = "Bearer";
      return refusal;
    }
    if (!head[field::content_encoding].empty() &&
        !beast::iequals(head[field::content_encoding], "identity")) {
      return text_response(415, "send the body without Content-Encoding");
    }
    return std::nullopt;
  }

  // None when the peer is gone, or has only fallen silent.
  [[nodiscard]] std::optional<Response> explain(const beast::error_code& error) const {
    using Error = beast::http::error;
    if (error == Error::body_limit) {
      return text_response(
          413, "the body is larger than " + std::to_string(listener_.site.max_body_bytes) + " bytes");
    }
    if (error == Error::buffer_overflow)
      return text_response(503, "too many large bodies are arriving at once");
    if (error == Error::header_limit) return text_response(431, "the header is larger than 16 kB");
    if (error == Error::end_of_stream || error.category() != make_error_code(Error::end_of_stream).category())
      return std::nullopt;
    return text_response(400, "malformed HTTP: " + error.message());
  }

  awaitable<beast::error_code> read_body(Parser& parser) {
    if (beast::iequals(parser.get()[field::expect], "100-continue")) {
      const std::vector<asio::const_buffer> proceed{
          asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n"))};
      co_await asio::async_write(stream_, proceed, error_as_value);
    }
    // Beast reads no more at a time than the buffer has room for.
    buffer_.reserve(std::size_t{64} << 10U);
    beast::error_code error;
    std::size_t arrived = 0;
    while (!error && !parser.is_done()) {
      error = std::get<0>(co_await beast::http::async_read_some(stream_, buffer_, parser, error_as_value));
      listener_.arriving_bytes += parser.get().body().size() - arrived;
      arrived = parser.get().body().size();
      if (listener_.arriving_bytes > max_arriving_bytes && arrived > small_body_bytes)
        error = beast::http::error::buffer_overflow;
    }
    listener_.arriving_bytes -= arrived;
    listener_.count_if_timeout(error, Limit::transfer_time);
    // The connection may stay for a while, and no longer counts against the limit.
    if (error) std::string().swap(parser.get().body());
    co_return error;
  }

  awaitable<Response> call(const Route& route, Head& head) {
    struct Pending {
      asio::steady_timer wakeup;
      Response response;
    };
    const auto pending =
        std::make_shared<Pending>(Pending{{stream_.get_executor(), asio::steady_timer::time_point::max()}});
    const std::string_view target = view(head.target());
    route.handle({.query = std::string(target.substr(std::min(route.path.size() + 1, target.size()))),
                  .body = std::move(head.body()),
                  .accepts_gzip = accepts_gzip(view(head[field::accept_encoding])),
                  .authorization = std::string(view(head[field::authorization]))},
                 [weak = std::weak_ptr(pending), executor = stream_.get_executor()](Response response) {
                   asio::post(executor, [weak, given = std::move(response)]() mutable {
                     const auto waiting = weak.lock();
                     if (!waiting) return;
                     waiting->response = std::move(given);
                     waiting->wakeup.cancel();
                   });
                 });
    awaits_response_ = true;
    co_await pending->wakeup.async_wait(error_as_value);
    awaits_response_ = false;
    co_return std::move(pending->response);
  }

  awaitable<beast::error_code> write(const Response& response, const Head& head, const Route* route,
                                     bool keep_alive) {
    beast::http::response<beast::http::empty_body> reply(beast::http::int_to_status(response.status),
                                                         head.version());
    std::vector<asio::const_buffer> pieces(1);
    for (const auto& piece : response.body) pieces.push_back(asio::buffer(*piece));
    if (response.status != 204) {
      reply.content_length(asio::buffer_size(pieces));
      reply.set(field::content_type, response.content_type);
      reply.set("X-Content-Type-Options", "nosniff");
    }
    if (response.gzipped) reply.set(field::content_encoding, "gzip");
    if (response.status == 200) reply.set(field::vary, "Accept-Encoding");
    for (const auto& [name, value] : response.headers) reply.set(name, value);
    for (const auto& [name, value] : protection_.headers) reply.set(name, value);
    if (response.status == 405 && route != nullptr)
      reply.set(field::allow, route->method == Route::Method::get ? "GET, HEAD" : "POST");
    reply.keep_alive(keep_alive);

    const std::string header = (std::ostringstream() << reply.base()).str();
    pieces.front() = asio::buffer(header);
    if (head.method() == verb::head) pieces.resize(1);
    stream_.plain().expires_after(listener_.site.transfer_timeout);
    note_leaving(response);
    const beast::error_code error = std::get<0>(co_await asio::async_write(stream_, pieces, error_as_value));
    note_left(response);
    co_return error;
  }

  void note_leaving(const Response& response) {
    writing_since_ = std::chrono::steady_clock::now();
    for (const auto& piece : response.body)
      listener_.leaving_bytes += ++listener_.leaving[piece.get()] == 1 ? piece->size() : 0;
    if (listener_.leaving_bytes <= max_leaving_bytes) return;
    const auto is_slow = [&](const Session* other) {
      return other->writing_since_ < writing_since_ - slow_reader;
    };
    for (Session* other : std::vector(listener_.sessions.begin(), listener_.sessions.end())) {
      if (!is_slow(other)) continue;
      listener_.count(Limit::connections);
      other->evict();
    }
  }

  void note_left(const Response& response) {
    writing_since_ = not_writing;
    for (const auto& piece : response.body) {
      if (--listener_.leaving[piece.get()] > 0) continue;
      listener_.leaving.erase(piece.get());
      listener_.leaving_bytes -= piece->size();
    }
  }

  // Closing with input unread would reset the connection, and the peer would not see why it was refused.
  awaitable<void> linger() {
    beast::error_code error;
    std::ignore = stream_.plain().socket().shutdown(tcp::socket::shutdown_send, error);
    stream_.plain().expires_after(linger_timeout);
    buffer_.clear();
    while (!error)
      error = std::get<0>(
          co_await stream_.plain().async_read_some(buffer_.prepare(max_header_bytes), error_as_value));
  }

  Transport stream_;
  // As of the latest request.
  Protection protection_;
  // Bounded, or a chunk header without an end would fill it.
  beast::flat_buffer buffer_{2 * small_body_bytes};
  Listener& listener_;
  std::optional<std::list<Session*>::iterator> place_;
  bool awaits_response_ = false;
  std::chrono::steady_clock::time_point writing_since_ = not_writing;
};

}  // namespace tidemark::http
