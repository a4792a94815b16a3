// The source for --collect.source=librdkafka. What librdkafka cannot ask for is left to the native one:
// groups' types, the members of all but classic groups, share groups' lag, and transactions.
#include <spdlog/spdlog.h>

#include <future>

#include "collect/source.hpp"
#include "rdkafka/groups.hpp"
#include "rdkafka/topics.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;
using model::BrokerId;
using model::Faults;
using model::Group;
using model::GroupType;
using rdkafka::AdminCall;
using rdkafka::Event;

class LibrdkafkaSource final : public Source {
 public:
  LibrdkafkaSource(broker::Pool& pool, const Options& options, model::RequestObserver on_request,
                   std::stop_token stop)
      : admin_(options.for_librdkafka(), rdkafka::Admin::Use::groups, std::move(on_request), std::move(stop)),
        pool_(pool),
        native_(make_native_source(pool)) {
    if (rdkafka::version_is_before(2, 14, 1)) {
      spdlog::warn(
          "librdkafka {} may abort the process when a broker hangs during group calls; prefer "
          "--collect.source=native, or librdkafka 2.14.1 or later",
          rd_kafka_version_str());
    }
  }

  std::optional<model::Layout> read_layout(const model::NameFilter& keep_topic, Faults& faults) override {
    auto layout = rdkafka::read_layout(admin_, keep_topic);
    if (!layout) {
      faults.push_back({ApiKey::metadata, layout.failure()});
      // librdkafka cannot be told whom to ask. It prefers the broker it asked last, even one that hangs.
      const bool suspects_a_broker = !skipped_.empty() || layout.failure().error == model::cause::timeout;
      auto own = suspects_a_broker ? native_->read_layout(keep_topic, faults) : std::nullopt;
      if (!own) return std::nullopt;
      // As librdkafka gives them, or each topic would seem to have been made anew.
      for (model::Topic& topic : own->topics) topic.id = {};
      layout = std::move(*own);
    }
    readmit_brokers(*layout);
    pool_.set_brokers(layout->brokers);
    return std::move(*layout);
  }

  std::vector<Group> list_groups(const model::Layout& layout, Faults& faults) override {
    std::vector<AdminCall> calls;
    calls.reserve(layout.brokers.size());
    for (const model::Broker& broker : layout.brokers) calls.push_back(rdkafka::list_groups_call(broker.id));
    std::vector<Group> groups;
    run(ApiKey::list_groups, calls, faults, [&](std::size_t i, const Event& event) {
      std::ranges::move(rdkafka::read_listing(admin_, event, layout.brokers[i].id, faults),
                        std::back_inserter(groups));
    });
    std::vector<Group> newer = native_->list_groups(layout, faults);
    std::erase_if(newer, [](const Group& group) { return group.type == GroupType::classic; });
    // Of a group that is listed twice, the first entry counts.
    groups.insert(groups.begin(), newer.begin(), newer.end());
    return groups;
  }

  // librdkafka finds the coordinator of a call that names none.
  void find_coordinators(std::span<Group> /*groups*/, Faults& /*faults*/) override {}

  void read_members(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    std::vector<Group*> asked;
    std::vector<AdminCall> calls;
    for (Group& group : groups) {
      if (group.membership || group.type != GroupType::classic) continue;
      asked.push_back(&group);
      calls.push_back(rdkafka::describe_group_call(group));
    }
    run(ApiKey::describe_groups, calls, faults, [&](std::size_t i, const Event& event) {
      rdkafka::read_members(admin_, event, layout, *asked[i], faults);
    });
    native_->read_members(layout, groups, faults);
  }

  void read_commits(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    std::vector<Group*> asked;
    std::vector<AdminCall> calls;
    for (Group& group : groups) {
      if (group.type == GroupType::share) continue;
      asked.push_back(&group);
      calls.push_back(rdkafka::list_commits_call(group));
    }
    run(ApiKey::offset_fetch, calls, faults, [&](std::size_t i, const Event& event) {
      rdkafka::read_commits(admin_, event, layout, *asked[i], faults);
    });
  }

  void read_share_lags(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    native_->read_share_lags(layout, groups, faults);
  }

  void read_offsets(model::Layout& layout, const PartitionsByLeader& partitions, model::LogEdge edge,
                    Faults& faults) override {
    if (edge == model::LogEdge::last_stable) return native_->read_offsets(layout, partitions, edge, faults);
    // The call blocks, so each leader gets a thread.
    std::map<BrokerId, std::future<rd_kafka_resp_err_t>> outcomes;
    for (const auto& led : partitions) {
      if (is_skipped(led.first, ApiKey::list_offsets, faults)) continue;
      outcomes[led.first] = std::async(
          std::launch::async, [&] { return rdkafka::read_offsets(admin_, layout, led.second, edge); });
    }
    for (auto& [leader, outcome] : outcomes) {
      const rd_kafka_resp_err_t error = outcome.get();
      if (error < RD_KAFKA_RESP_ERR_UNKNOWN) {
        note_failure(leader, ApiKey::list_offsets, admin_.explain(error, leader), faults);
      } else {
        admin_.add_error(faults, ApiKey::list_offsets, error,
                         fmt::format("offsets from broker {}", number(leader)));
      }
    }
  }

  std::set<std::string> find_missing(const std::vector<std::string>& topics, Faults& faults) override {
    return native_->find_missing(topics, faults);
  }

  bool may_have_transactions(const model::Layout& layout, Faults& faults) override {
    return native_->may_have_transactions(layout, faults);
  }

  [[nodiscard]] bool is_up(BrokerId broker) const override { return !skipped_.contains(broker); }

 private:
  struct Skipped {
    model::Failure failure;
    // A listing that is under way, to learn when the broker answers again.
    rdkafka::Queue probe;
  };

  template <class Read>
  void run(ApiKey api, const std::vector<AdminCall>& calls, Faults& faults, Read read) {
    std::vector<std::size_t> positions;
    std::vector<AdminCall> started;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (is_skipped(calls[i].broker, api, faults)) continue;
      positions.push_back(i);
      started.push_back(calls[i]);
    }
    const auto results = admin_.run(started);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i]) {
        read(positions[i], *results[i]);
      } else {
        note_failure(started[i].broker, api, results[i].failure(), faults);
      }
    }
  }

  bool is_skipped(std::optional<BrokerId> broker, ApiKey api, Faults& faults) const {
    const auto found = broker ? skipped_.find(*broker) : skipped_.end();
    if (found == skipped_.end()) return false;
    faults.push_back({api, found->second.failure});
    return true;
  }

  void note_failure(std::optional<BrokerId> broker, ApiKey api, const model::Failure& failure,
                    Faults& faults) {
    faults.push_back({api, failure});
    if (broker && failure.error != model::cause::librdkafka && is_up(*broker)) {
      skipped_[*broker] = {failure, admin_.start(rdkafka::list_groups_call(*broker))};
    }
  }

  void readmit_brokers(const model::Layout& layout) {
    std::map<BrokerId, Skipped> still_skipped;
    for (const model::Broker& broker : layout.brokers) {
      auto entry = skipped_.extract(broker.id);
      if (entry.empty()) continue;
      rdkafka::Queue& probe = entry.mapped().probe;
      if (const Event event{rd_kafka_queue_poll(probe.get(), 0)}) {
        if (rd_kafka_event_error(event.get()) >= RD_KAFKA_RESP_ERR_UNKNOWN) continue;
        probe = admin_.start(rdkafka::list_groups_call(broker.id));
      }
      still_skipped.insert(std::move(entry));
    }
    skipped_ = std::move(still_skipped);
  }

  rdkafka::Admin admin_;
  broker::Pool& pool_;
  std::unique_ptr<Source> native_;
  std::map<BrokerId, Skipped> skipped_;
};

}  // namespace

std::unique_ptr<Source> make_librdkafka_source(broker::Pool& pool, const Options& options,
                                               model::RequestObserver on_request, std::stop_token stop) {
  return std::make_unique<LibrdkafkaSource>(pool, options, std::move(on_request), std::move(stop));
}

}  // namespace tidemark::collect
