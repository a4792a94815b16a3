#include "broker/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "broker/link.hpp"

namespace tidemark::broker {

using model::Address;
using model::BrokerId;
using Jobs = std::vector<std::shared_ptr<Job>>;

class Pool::State {
 public:
  State(Options options, model::RequestObserver on_request, std::stop_token stop)
      : options_(std::move(options)),
        network_(Network::create(options_, std::move(on_request))),
        on_stop_(std::move(stop), [this] { network_->stop(); }) {}

  std::vector<Answer> ask_any(const wire::Request& request) {
    std::vector<BrokerId> connected;
    for (const auto& [broker, address] : brokers_) {
      if (is_up(broker)) connected.push_back(broker);
    }
    if (!connected.empty()) {
      auto answers = exchange({{connected[turn_ % connected.size()], request}});
      if (answers.front()) {
        retire_links_except([](const Address&) { return false; });
        return answers;
      }
    }
    for (const Address& address : options_.bootstrap) link_to(address);
    Jobs jobs;
    for (const auto& [address, link] : links_) jobs.push_back(submit(*link, {request}));
    const auto succeeded = [](const auto& job) { return job->done && job->answers.front(); };
    run_until([&] { return std::ranges::any_of(jobs, succeeded) || all_done(jobs); });

    std::vector<Answer> failures;
    for (const auto& job : jobs) {
      if (succeeded(job)) return std::move(job->answers);
      failures.push_back(take_answer(*job, 0));
    }
    return failures;
  }

  void set_brokers(std::span<const model::Broker> brokers) {
    ++turn_;
    brokers_.clear();
    Jobs jobs;
    for (const model::Broker& broker : brokers) {
      brokers_[broker.id] = broker.address;
      jobs.push_back(submit(link_to(broker.address), {}));
    }
    retire_links_except([&](const Address& address) { return is_bootstrap(address); });
    run_until([&] { return all_done(jobs); });
  }

  std::vector<Answer> exchange(std::vector<Call> calls) {
    std::map<BrokerId, std::vector<wire::Request>> requests;
    for (Call& call : calls) requests[call.broker].push_back(std::move(call.request));
    Jobs jobs;
    std::map<BrokerId, std::pair<Job*, std::size_t>> next_answer;
    for (auto& [broker, batch] : requests) {
      Link* link = find_link(broker);
      if (link == nullptr) continue;
      jobs.push_back(submit(*link, std::move(batch)));
      next_answer[broker] = {jobs.back().get(), 0};
    }
    run_until([&] { return all_done(jobs); });

    std::vector<Answer> answers;
    for (const Call& call : calls) {
      auto& [job, position] = next_answer[call.broker];
      if (job == nullptr) {
        answers.emplace_back(
            model::Failure{model::cause::connection,
                           fmt::format("broker {} is not in the cluster's metadata", number(call.broker))});
      } else {
        answers.push_back(take_answer(*job, position++));
      }
    }
    return answers;
  }

  std::shared_ptr<const Job> start_aside(Call call) {
    const auto found = brokers_.find(call.broker);
    if (found == brokers_.end()) return nullptr;
    auto& link = second_links_[found->second];
    if (!link) link = network_->open(found->second, false);
    return submit(*link, {std::move(call.request)});
  }

  void wait_until(model::Instant time, const std::function<bool()>& or_until) {
    while (!or_until() && network_->run_one(time)) {
    }
  }

  void forget_failures() {
    std::erase_if(brokers_, [&](const auto& entry) { return !is_up(entry.first); });
    retire_links_except([](const Address&) { return false; });
  }

  [[nodiscard]] Link* find_link(BrokerId broker) const {
    const auto found = brokers_.find(broker);
    return found == brokers_.end() ? nullptr : links_.at(found->second).get();
  }

  [[nodiscard]] bool is_up(BrokerId broker) const {
    const Link* link = find_link(broker);
    return link != nullptr && link->is_up();
  }

 private:
  static bool all_done(const Jobs& jobs) { return std::ranges::all_of(jobs, &Job::done); }

  static Answer take_answer(Job& job, std::size_t position) {
    if (!job.done) return model::Failure{model::cause::closed, "the exporter is stopping"};
    return std::move(job.answers[position]);
  }

  [[nodiscard]] bool is_bootstrap(const Address& address) const {
    return std::ranges::find(options_.bootstrap, address) != options_.bootstrap.end();
  }

  Link& link_to(const Address& address) {
    auto& link = links_[address];
    if (!link) link = network_->open(address, is_bootstrap(address));
    return *link;
  }

  // The brokers' links always stay.
  template <class Predicate>
  void retire_links_except(Predicate keep) {
    const auto retire_if_unused = [&](const auto& entry) {
      const auto is_here = [&](const auto& broker) { return broker.second == entry.first; };
      if (keep(entry.first) || std::ranges::any_of(brokers_, is_here)) return false;
      entry.second->retire();
      return true;
    };
    std::erase_if(links_, retire_if_unused);
    std::erase_if(second_links_, retire_if_unused);
  }

  std::shared_ptr<Job> submit(Link& link, std::vector<wire::Request> requests) const {
    auto job = std::make_shared<Job>(Job{std::move(requests), model::Clock::now() + options_.timeout});
    link.submit(job);
    return job;
  }

  // Links hold their jobs to the deadline, so this ends.
  template <class Condition>
  void run_until(Condition finished) {
    while (!finished() && network_->run_one(model::Instant::max())) {
    }
  }

  Options options_;
  std::unique_ptr<Network> network_;
  std::stop_callback<std::function<void()>> on_stop_;
  std::map<BrokerId, Address> brokers_;
  std::map<Address, std::shared_ptr<Link>> links_;
  std::map<Address, std::shared_ptr<Link>> second_links_;
  std::size_t turn_ = 0;
};

Pool::Pool(Options options, model::RequestObserver on_request, std::stop_token stop)
    : state_(std::make_unique<State>(std::move(options), std::move(on_request), std::move(stop))) {}

Pool::~Pool() = default;

std::vector<Answer> Pool::ask_any(const wire::Request& request) { return state_->ask_any(request); }

void Pool::set_brokers(std::span<const model::Broker> brokers) { state_->set_brokers(brokers); }

std::vector<Answer> Pool::exchange(std::vector<Call> calls) { return state_->exchange(std::move(calls)); }

std::shared_ptr<const Job> Pool::start_aside(Call call) { return state_->start_aside(std::move(call)); }

void Pool::wait_until(model::Instant time, const std::function<bool()>& or_until) {
  state_->wait_until(time, or_until);
}

void Pool::forget_failures() { state_->forget_failures(); }

bool Pool::is_up(BrokerId broker) const { return state_->is_up(broker); }

bool Pool::supports(BrokerId broker, model::ApiKey api, wire::Version version) const {
  const Link* link = state_->find_link(broker);
  return link != nullptr && wire::negotiate(link->versions(), api, {version, version});
}

}  // namespace tidemark::broker
