#include "http/server.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <thread>

#include "http/session.hpp"

namespace tidemark::http {
namespace {

constexpr std::size_t max_connections = 400;

// The connection that has been quiet for longest goes, so idle ones cannot lock a scraper out.
void make_room(Listener& listener) {
  const auto quiet = std::ranges::find(listener.sessions, false, &Session::awaits_response);
  listener.count(Limit::connections);
  (quiet != listener.sessions.end() ? *quiet : listener.sessions.front())->evict();
}

awaitable<void> accept_all(tcp::acceptor acceptor, Listener& listener) {
  asio::steady_timer pause(acceptor.get_executor());
  while (true) {
    auto [error, socket] = co_await acceptor.async_accept(error_as_value);
    if (error) {
      // Out of descriptors, most likely; accepting again at once would spin.
      pause.expires_after(std::chrono::milliseconds(100));
      co_await pause.async_wait(error_as_value);
      continue;
    }
    if (listener.sessions.size() >= max_connections) make_room(listener);
    std::ignore = socket.set_option(tcp::no_delay(true), error);
    asio::co_spawn(acceptor.get_executor(),
                   Session::run(std::make_unique<Session>(std::move(socket), listener)), asio::detached);
  }
}

tcp::acceptor open_acceptor(asio::io_context& io, const Site& site) {
  tcp::acceptor acceptor(io);
  tcp::endpoint endpoint(tcp::v6(), site.port);
  if (site.host.empty()) {
    beast::error_code no_ipv6;
    if (acceptor.open(tcp::v6(), no_ipv6)) {
      endpoint = {tcp::v4(), site.port};
    } else {
      acceptor.set_option(asio::ip::v6_only(false));
    }
  } else {
    // IPv4 comes first, because that is what clients are told to use for localhost.
    const auto found =
        tcp::resolver(io).resolve(site.host, std::to_string(site.port), tcp::resolver::numeric_service);
    const auto ipv4 = std::find_if(found.begin(), found.end(),
                                   [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    endpoint = ipv4 != found.end() ? *ipv4 : *found.begin();
  }
  if (!acceptor.is_open()) acceptor.open(endpoint.protocol());
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

}  // namespace

Response text_response(unsigned status, std::string text) {
  return {.status = status, .body = {std::make_shared<const std::string>(std::move(text) + "\n")}};
}

struct Server::State {
  // First, so that they outlive the sessions that the context destroys.
  std::list<Listener> listeners;
  asio::io_context io{1};
  std::jthread thread;
};

Server::Server() : state_(std::make_unique<State>()) {}

Server::~Server() { stop(); }

std::uint16_t Server::listen(Site site) {
  try {
    tcp::acceptor acceptor = open_acceptor(state_->io, site);
    const std::uint16_t port = acceptor.local_endpoint().port();
    state_->listeners.emplace_back(std::move(site));
    asio::co_spawn(state_->io, accept_all(std::move(acceptor), state_->listeners.back()), asio::detached);
    return port;
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(error.code().message());
  }
}

Refusals Server::refusals() const {
  Refusals counts;
  for (const Listener& listener : state_->listeners) {
    for (std::size_t i = 0; i < limit_names.size(); ++i)
      counts[{listener.site.name, limit_names.at(i)}] = listener.refusals.at(i);
  }
  return counts;
}

void Server::start() {
  state_->thread = std::jthread([this] { state_->io.run(); });
}

void Server::stop() {
  state_->io.stop();
  state_->thread = {};
}

}  // namespace tidemark::http
