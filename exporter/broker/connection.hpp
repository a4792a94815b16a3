// Kafka's protocol on one socket. Only link.cpp includes this, so that Asio is compiled once.
#pragma once

#include <fmt/format.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <future>
#include <thread>

#include "auth/sasl.hpp"
#include "auth/tls.hpp"
#include "broker/diagnosis.hpp"
#include "broker/lookup.hpp"
#include "broker/manners.hpp"
#include "broker/pool.hpp"
#include "wire/api_versions.hpp"
#include "wire/sasl.hpp"

namespace tidemark::broker {

namespace asio = boost::asio;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using model::Clock;
using model::Instant;
using Endpoints = std::vector<tcp::endpoint>;

inline constexpr std::size_t max_reply_bytes = std::size_t{256} << 20U;

// A step was turned down, for the reason that what() gives in full.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TooLarge : std::exception {};

struct Shared {
  Options options;
  model::RequestObserver on_request;
  // Shared with the threads that do blocking work, which may outlive the pool.
  std::shared_ptr<asio::io_context> io = std::make_shared<asio::io_context>(1);
  std::optional<asio::ssl::context> tls_context;
};

// One TCP connection, from name look-up to its first failure.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(Shared& shared)
      : shared_(shared), socket_(*shared.io), deadline_(*shared.io), work_done_(*shared.io) {}

  // When the time comes, whatever is under way fails. Unlike `operation || timer`, this keeps its error.
  void set_deadline(Instant time) {
    deadline_.expires_at(time);
    deadline_.async_wait([weak = weak_from_this()](boost::system::error_code error) {
      const auto self = weak.lock();
      if (error || !self || self->deadline_.expiry() > Clock::now()) return;
      self->timed_out_ = true;
      self->close();
    });
  }

  void close() {
    boost::system::error_code ignored;
    std::ignore = socket_.close(ignored);
    work_done_.cancel();
    usable_until_ = Instant::min();
  }

  // It takes as long as the system's resolver does, unless the connection is closed.
  awaitable<Endpoints> resolve(model::Address address) {
    boost::system::error_code is_a_name;
    if (const auto numeric = asio::ip::make_address(address.host, is_a_name); !is_a_name)
      co_return Endpoints(1, tcp::endpoint(numeric, address.port));
    std::packaged_task<Lookup()> work([host = address.host] { return look_up(host); });
    const Lookup lookup = co_await off_thread(work);
    if (lookup.addresses.empty()) throw Refused(lookup.error);
    Endpoints endpoints;
    endpoints.reserve(lookup.addresses.size());
    for (const std::string& found : lookup.addresses)
      endpoints.emplace_back(asio::ip::make_address(found), address.port);
    co_return endpoints;
  }

  awaitable<void> open(model::Address address, Endpoints endpoints) {
    step_ = Step::connect;
    co_await asio::async_connect(socket_, endpoints, use_awaitable);
    socket_.set_option(tcp::no_delay(true));
    if (shared_.tls_context)
      co_await start_tls(*shared_.options.security.tls, *shared_.tls_context, address.host);
    step_ = Step::versions;
    versions_ = wire::read_api_versions(co_await ask(wire::api_versions_request()));
    if (versions_.empty()) throw Refused("it is older than Kafka 2.8");
    if (const auto& sasl = shared_.options.security.sasl) co_await log_in(*sasl, address.host);
    step_ = Step::first_request;
  }

  // Over TLS requests go one by one, since Kafka 2.8 takes 300 ms to notice each that it has already
  // buffered.
  awaitable<void> serve(Job& job, Manners& manners) {
    while (job.answers.size() < job.requests.size())
      co_await serve_next(tls_ ? 1 : job.requests.size() - job.answers.size(), job, manners);
  }

  [[nodiscard]] bool is_usable() const { return Clock::now() < usable_until_; }
  [[nodiscard]] Symptom transport_symptom() const {
    if (timed_out_) return Symptom::timed_out;
    return is_mid_reply_ ? Symptom::cut : Symptom::io_error;
  }
  bool was_asked_for_certificate() {
    return tls_ && auth::TlsClient::was_asked_for_certificate(tls_->native_handle());
  }
  [[nodiscard]] Step step() const { return step_; }
  [[nodiscard]] const wire::BrokerVersions& versions() const { return versions_; }

 private:
  // Writes that many requests at once, and reads their replies as they come.
  awaitable<void> serve_next(std::size_t count, Job& job, Manners& manners) {
    std::string frames;
    std::vector<model::Result<wire::Version>> chosen;
    for (const wire::Request& request : std::span(job.requests).subspan(job.answers.size(), count)) {
      chosen.push_back(manners.choose_version(request, versions_, Clock::now()));
      if (const auto& version = chosen.back()) frames += frame(request, *version);
    }
    send(std::move(frames));
    for (const auto& version : chosen) {
      if (!version) {
        job.answers.emplace_back(version.failure());
        continue;
      }
      const model::ApiKey api = job.requests[job.answers.size()].api;
      wire::Reply reply = co_await receive(api, *version);
      step_ = Step::request;
      manners.note_answer(api);
      // The broker reads nothing more for that long, and has not hung.
      set_deadline(job.deadline += manners.note_throttle(reply, Clock::now()));
      job.answers.emplace_back(std::move(reply));
    }
  }

  // Runs `work` on a thread of its own, which is left behind at the deadline.
  template <class Value>
  awaitable<Value> off_thread(std::packaged_task<Value()>& work) {
    std::future<Value> result = work.get_future();
    work_done_.expires_at(Instant::max());
    std::thread([task = std::move(work), io = shared_.io, weak = weak_from_this()]() mutable {
      task();
      asio::post(*io, [weak] {
        if (const auto self = weak.lock()) self->work_done_.cancel();
      });
    }).detach();
    if (is_usable()) co_await work_done_.async_wait(asio::as_tuple(use_awaitable));
    if (!is_usable()) throw boost::system::system_error(asio::error::operation_aborted);
    co_return result.get();
  }

  awaitable<void> start_tls(const auth::TlsClient& client, asio::ssl::context& context,
                            const std::string& host) {
    step_ = Step::tls;
    auto& tls = tls_.emplace(socket_, context);
    client.expect_host(tls.native_handle(), host);
    const auto [error] =
        co_await tls.async_handshake(asio::ssl::stream_base::client, asio::as_tuple(use_awaitable));
    if (!error) co_return;
    if (const std::string refusal = client.explain_refusal(tls.native_handle()); !refusal.empty())
      throw Refused(refusal);
    throw boost::system::system_error(error);
  }

  awaitable<void> log_in(const auth::SaslOptions& sasl, const std::string& host) {
    step_ = Step::login;
    const auto handshake =
        wire::read_sasl_handshake(co_await ask(wire::sasl_handshake_request(sasl.mechanism)));
    if (handshake.error == model::ErrorCode::illegal_sasl_state) {
      throw Refused("this listener takes no login; set security.protocol to SSL or PLAINTEXT");
    }
    if (handshake.error != model::ErrorCode::none) {
      throw Refused(fmt::format("this listener does not take {}; set sasl.mechanism to one of {}",
                                sasl.mechanism, fmt::join(handshake.mechanisms, ", ")));
    }
    const auto login = std::make_shared<auth::SaslLogin>(sasl, host);
    std::optional<std::string> challenge;
    for (bool finished = false; !finished;) {
      std::packaged_task<auth::SaslStep()> work([login, challenge] { return login->step(challenge); });
      const auth::SaslStep step = co_await off_thread(work);
      if (!step.error.empty()) throw Refused(step.error);
      finished = step.finished;
      if (step.response) challenge = co_await authenticate(sasl, *step.response);
    }
  }

  awaitable<std::string> authenticate(const auth::SaslOptions& sasl, const std::string& response) {
    auto challenge = wire::read_sasl_authenticate(co_await ask(wire::sasl_authenticate_request(response)));
    if (challenge.error != model::ErrorCode::none) throw Refused(auth::note_refusal(sasl));
    // A new connection takes over before the broker would end this session.
    if (challenge.session_lifetime.count() > 0) {
      const auto lifetime =
          std::min<std::chrono::milliseconds>(challenge.session_lifetime, std::chrono::days(365));
      usable_until_ = Clock::now() + lifetime * 4 / 5;
    }
    co_return std::move(challenge.bytes);
  }

  // For the requests that set a connection up, which have one version each.
  awaitable<wire::Reply> ask(const wire::Request& request) {
    send(frame(request, request.versions.newest));
    return receive(request.api, request.versions.newest);
  }

  std::string frame(const wire::Request& request, wire::Version version) {
    shared_.on_request(request.api);
    return wire::frame_request(request, version, static_cast<std::int32_t>(sent_++),
                               shared_.options.client_id);
  }

  // Not awaited: a broker stops reading while it has a reply to deliver. A failure shows in the next read.
  void send(std::string frames) {
    if (frames.empty()) return;
    const auto bytes = std::make_shared<std::string>(std::move(frames));
    auto keep_alive = [self = shared_from_this(), bytes](boost::system::error_code, std::size_t) {};
    if (tls_) {
      asio::async_write(*tls_, asio::buffer(*bytes), std::move(keep_alive));
    } else {
      asio::async_write(socket_, asio::buffer(*bytes), std::move(keep_alive));
    }
  }

  // The buffer grows with the bytes that arrive, not with the length that was announced.
  awaitable<std::string> read(std::size_t length) {
    std::string bytes;
    if (tls_) {
      co_await asio::async_read(*tls_, asio::dynamic_buffer(bytes, length), use_awaitable);
    } else {
      co_await asio::async_read(socket_, asio::dynamic_buffer(bytes, length), use_awaitable);
    }
    co_return bytes;
  }

  awaitable<wire::Reply> receive(model::ApiKey api, wire::Version version) {
    const std::string prefix = co_await read(4);
    const auto length = static_cast<std::uint32_t>(wire::Reader(prefix).int32());
    if (length > max_reply_bytes) throw TooLarge();
    is_mid_reply_ = true;
    std::string frame = co_await read(length);
    is_mid_reply_ = false;
    co_return wire::open_reply(api, version, static_cast<std::int32_t>(received_++), std::move(frame));
  }

  Shared& shared_;
  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  asio::steady_timer deadline_;
  asio::steady_timer work_done_;
  wire::BrokerVersions versions_;
  Step step_ = Step::name_lookup;
  Instant usable_until_ = Instant::max();
  bool timed_out_ = false;
  bool is_mid_reply_ = false;
  std::uint32_t sent_ = 0;
  std::uint32_t received_ = 0;
};

}  // namespace tidemark::broker
