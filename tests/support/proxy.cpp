#include "support/proxy.hpp"

#include "support/wait.hpp"

namespace tidemark::test {

Proxy::Proxy(std::uint16_t port, std::uint16_t upstream, std::chrono::milliseconds delay)
    : listener_(Socket::listen_on(port)),
      upstream_(upstream),
      delay_(delay),
      acceptor_([this] { accept_all(); }) {}

Proxy::~Proxy() { listener_.shut_down(); }

void Proxy::Passage::end() {
  is_over = true;
  client.shut_down();
  broker.shut_down();
}

void Proxy::accept_all() {
  std::list<std::unique_ptr<Passage>> passages;
  while (true) {
    Socket client = listener_.accept();
    if (!client.is_open()) break;
    std::erase_if(passages, [](const auto& passage) { return passage->is_over.load(); });
    Passage& passage = *passages.emplace_back(new Passage{std::move(client), Socket::connect_to(upstream_)});
    passage.requests = std::jthread([this, &passage] { pass_requests(passage); });
    passage.replies = std::jthread([this, &passage] { pass_replies(passage); });
  }
  for (const auto& passage : passages) passage->end();
}

void Proxy::pass_requests(Passage& passage) {
  for (std::string bytes; !(bytes = passage.client.receive_some()).empty();) {
    if (passage.has_replied.exchange(false)) {
      ++round_trips_;
      std::this_thread::sleep_for(delay_);
    }
    passage.broker.send(bytes);
  }
  passage.end();
}

void Proxy::pass_replies(Passage& passage) {
  bool is_first = true;
  for (std::string frame; !(frame = passage.broker.receive_frame()).empty(); is_first = false) {
    std::string bytes = framed(frame);
    const auto suffers = [&](Harm harm) { return harm_ == harm && !(is_first && spare_first_reply_); };
    passage.has_replied = true;
    if (suffers(Harm::cut_mid_reply)) {
      passage.client.send(bytes.substr(0, 4 + (frame.size() / 2)));
      break;
    }
    const auto flows = [&] { return !suffers(Harm::drip) || passage.is_over; };
    while (!bytes.empty() && !eventually(flows, std::chrono::seconds(1))) {
      passage.client.send(bytes.substr(0, 1));
      bytes.erase(0, 1);
    }
    passage.client.send(bytes);
  }
  passage.end();
}

}  // namespace tidemark::test
