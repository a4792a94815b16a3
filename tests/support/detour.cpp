#include "support/detour.hpp"

#include "support/kafka.hpp"
#include "wire/api_versions.hpp"

namespace tidemark::test {

Detour::Detour(Rewrite rewrite) : rewrite_(std::move(rewrite)) {
  const Kafka& kafka = Kafka::shared();
  const std::scoped_lock lock(mutex_);
  for (int broker = 1; broker <= Kafka::broker_count; ++broker) {
    const Socket& listener = sockets_.emplace_back(Socket::listen_on(kafka.advertised_detour_port(broker)));
    threads_.emplace_back([this, &listener, broker] { accept_all(listener, broker); });
  }
}

Detour::~Detour() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  for (const Socket& socket : sockets_) socket.shut_down();
}

std::string Detour::server_flag() {
  return "--kafka.server=" + loopback(Kafka::shared().advertised_detour_port(1));
}

std::map<int, std::map<model::ApiKey, int>> Detour::requests() {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

void Detour::accept_all(const Socket& listener, int broker) {
  while (true) {
    Socket accepted = listener.accept();
    const std::scoped_lock lock(mutex_);
    if (stopping_ || !accepted.is_open()) return;
    const Socket& client = sockets_.emplace_back(std::move(accepted));
    const Socket& upstream =
        sockets_.emplace_back(Socket::connect_to(Kafka::shared().port(Listener::detour, broker)));
    threads_.emplace_back([this, &client, &upstream, broker] { relay(client, upstream, broker); });
  }
}

void Detour::relay(const Socket& client, const Socket& upstream, int broker) {
  current_broker = broker;
  for (std::string request = client.receive_frame(); request.size() >= 2; request = client.receive_frame()) {
    const model::ApiKey api{wire::Reader(request).int16()};
    {
      const std::scoped_lock lock(mutex_);
      ++requests_[broker][api];
    }
    upstream.send(framed(request));
    const std::string reply = upstream.receive_frame();
    const std::size_t header_size = api == model::ApiKey::api_versions ? 4 : 5;
    if (reply.size() < header_size) break;
    std::string body = reply.substr(header_size);
    try {
      if (rewrite_) rewrite_(api, body);
    } catch (const Instead& instead) {
      client.send(instead.bytes);
      continue;
    } catch (const HangUp&) {
      break;
    }
    client.send(framed(reply.substr(0, header_size) + body));
  }
  client.shut_down();
  upstream.shut_down();
}

Detour::Rewrite limit_versions(std::map<model::ApiKey, wire::Version> newest) {
  return [limits = std::move(newest)](model::ApiKey api, std::string& body) {
    if (api != model::ApiKey::api_versions) return;
    wire::BrokerVersions versions = wire::read_api_versions({.frame = body});
    for (const auto& [key, version] : limits) versions[key].newest = version;
    std::erase_if(versions, [](const auto& entry) { return entry.second.newest < 0; });
    wire::Writer out;
    out.int16(0).array(versions.size());
    for (const auto& [key, range] : versions)
      out.int16(static_cast<std::int16_t>(key)).int16(range.oldest).int16(range.newest).end();
    body = out.int32(0).end().take();
  };
}

}  // namespace tidemark::test
