#include "broker/link.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <deque>

#include "broker/backoff.hpp"
#include "broker/connection.hpp"
#include "wire/metadata.hpp"

namespace tidemark::broker {
namespace {

class AsioLink final : public Link, public std::enable_shared_from_this<AsioLink> {
 public:
  AsioLink(Shared& shared, model::Address address, bool is_bootstrap)
      : shared_(shared),
        address_(std::move(address)),
        is_bootstrap_(is_bootstrap),
        wakeup_(*shared.io),
        name_wait_(*shared.io),
        manners_(shared.options),
        backoff_(shared.options.longest_backoff) {}

  void submit(std::shared_ptr<Job> job) override {
    jobs_.push_back(std::move(job));
    if (failure_) {
      fail_jobs(*failure_);
    } else {
      wakeup_.cancel();
    }
  }

  void retire() override {
    retired_ = true;
    wakeup_.cancel();
    if (connection_) connection_->close();
  }

  [[nodiscard]] bool is_up() const override { return !failure_ && !versions_.empty(); }
  [[nodiscard]] const wire::BrokerVersions& versions() const override { return versions_; }

  static awaitable<void> run(std::shared_ptr<AsioLink> self) {
    while (!self->retired_) co_await self->take_turn();
  }

 private:
  awaitable<void> take_turn() {
    if (jobs_.empty()) {
      wakeup_.expires_at(failure_ ? Clock::now() + backoff_.next() : Instant::max());
      co_await wakeup_.async_wait(asio::as_tuple(use_awaitable));
      if (!failure_ || retired_) co_return;
      Job reconnect{.deadline = Clock::now() + shared_.options.timeout};
      // A broker can take connections and still hang.
      if (last_symptom_ == Symptom::timed_out) reconnect.requests.push_back(wire::metadata_request({}));
      failure_ = co_await attempt(reconnect);
      co_return;
    }
    const std::shared_ptr<Job> job = jobs_.front();
    if (const model::Duration pause = manners_.pause(Clock::now());
        pause.count() > 0 && !job->requests.empty()) {
      const Instant before = Clock::now();
      wakeup_.expires_after(pause);
      co_await wakeup_.async_wait(asio::as_tuple(use_awaitable));
      for (const auto& waiting : jobs_) waiting->deadline += Clock::now() - before;
      co_return;
    }
    std::optional<model::Failure> failure = co_await persevere(*job);
    if (failure) fail_jobs(*failure);
    failure_ = std::move(failure);
    // It has failed, or did not wait for the name look-up.
    if (job->done) co_return;
    if (!job->requests.empty()) backoff_.reset();
    job->done = true;
    jobs_.pop_front();
  }

  // Brokers close idle connections and restart between cycles, which costs no more than a new connection.
  // Some close it on a request that they advertise and do not take, which costs only that request.
  awaitable<std::optional<model::Failure>> persevere(Job& job) {
    std::optional<std::size_t> dropped_at;
    while (true) {
      const bool was_connected = connection_ != nullptr;
      std::optional<model::Failure> failure = co_await attempt(job);
      if (!failure || failure->error != model::cause::closed || retired_) co_return failure;
      const std::size_t position = job.answers.size();
      // Without metadata there is nothing to save, and a missing login shows on that request.
      const bool was_on_request = failed_at_ >= Step::first_request && position < job.requests.size() &&
                                  job.requests[position].api != model::ApiKey::metadata;
      if (!was_on_request && !was_connected) co_return failure;
      if (!was_on_request || std::exchange(dropped_at, position) != position) continue;
      if (last_symptom_ == Symptom::cut) co_return failure;
      manners_.avoid(job.requests[position].api, Clock::now());
    }
  }

  // Jobs give up on a slow look-up, and the link goes on with it in the background.
  awaitable<void> resolve(Job& job) {
    name_wait_.expires_at(std::min(job.deadline, Clock::now() + shared_.options.name_patience));
    name_wait_.async_wait([weak = weak_from_this()](boost::system::error_code error) {
      const auto self = weak.lock();
      if (error || !self || !self->connection_ || self->connection_->step() != Step::name_lookup) return;
      self->failure_ = self->explain({Step::name_lookup, Symptom::timed_out});
      self->fail_jobs(*self->failure_);
    });
    endpoints_ = co_await connection_->resolve(address_);
    name_wait_.cancel();
    if (failure_) job.deadline = Clock::now() + shared_.options.timeout;
  }

  awaitable<std::optional<model::Failure>> attempt(Job& job) {
    // When only the session has ended, the broker is where it was.
    const bool is_located = connection_ != nullptr;
    const bool is_new = !connection_ || !connection_->is_usable();
    if (is_new) connection_ = std::make_shared<Connection>(shared_);
    Symptom symptom = Symptom::refused;
    std::string detail;
    try {
      if (!is_located) co_await resolve(job);
      connection_->set_deadline(job.deadline);
      if (is_new) {
        co_await connection_->open(address_, endpoints_);
        versions_ = connection_->versions();
      }
      co_await connection_->serve(job, manners_);
      connection_->set_deadline(Instant::max());
      co_return std::nullopt;
    } catch (const boost::system::system_error& error) {
      symptom = connection_->transport_symptom();
      detail = error.code().message();
    } catch (const TooLarge&) {
      symptom = Symptom::too_large;
    } catch (const wire::Malformed& error) {
      symptom = Symptom::malformed;
      detail = error.what();
    } catch (const std::exception& error) {
      detail = error.what();
    }
    const auto broken = std::exchange(connection_, nullptr);
    broken->close();
    failed_at_ = broken->step();
    last_symptom_ = symptom;
    co_return explain({failed_at_, symptom, detail, broken->was_asked_for_certificate(), !versions_.empty()});
  }

  [[nodiscard]] model::Failure explain(const Mishap& mishap) const {
    return diagnose(mishap, address_, is_bootstrap_, shared_.options.security);
  }

  void fail_jobs(const model::Failure& failure) {
    for (const auto& job : std::exchange(jobs_, {})) {
      job->answers.resize(job->requests.size(), failure);
      job->done = true;
    }
  }

  Shared& shared_;
  model::Address address_;
  bool is_bootstrap_;
  asio::steady_timer wakeup_;
  asio::steady_timer name_wait_;
  Manners manners_;
  Backoff backoff_;
  Endpoints endpoints_;
  Step failed_at_{};
  Symptom last_symptom_{};
  std::deque<std::shared_ptr<Job>> jobs_;
  std::shared_ptr<Connection> connection_;
  wire::BrokerVersions versions_;
  std::optional<model::Failure> failure_;
  bool retired_ = false;
};

class AsioNetwork final : public Network {
 public:
  AsioNetwork(const Options& options, model::RequestObserver on_request)
      : shared_{options, std::move(on_request)} {
    if (options.security.tls) shared_.tls_context.emplace(options.security.tls->share_context());
  }

  std::shared_ptr<Link> open(model::Address address, bool is_bootstrap) override {
    auto link = std::make_shared<AsioLink>(shared_, std::move(address), is_bootstrap);
    asio::co_spawn(*shared_.io, AsioLink::run(link), asio::detached);
    return link;
  }

  bool run_one(Instant limit) override { return shared_.io->run_one_until(limit) > 0; }
  void stop() override { shared_.io->stop(); }

 private:
  Shared shared_;
  asio::executor_work_guard<asio::io_context::executor_type> keep_running_{shared_.io->get_executor()};
};

}  // namespace

std::unique_ptr<Network> Network::create(const Options& options, model::RequestObserver on_request) {
  return std::make_unique<AsioNetwork>(options, std::move(on_request));
}

}  // namespace tidemark::broker
