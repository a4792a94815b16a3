// The default source: our own batched requests.
#include <fmt/core.h>

#include <algorithm>

#include "collect/exchange.hpp"
#include "collect/named_topics.hpp"
#include "collect/source.hpp"
#include "model/text.hpp"
#include "wire/describe_groups.hpp"
#include "wire/find_coordinator.hpp"
#include "wire/list_groups.hpp"
#include "wire/list_offsets.hpp"
#include "wire/metadata.hpp"
#include "wire/offset_fetch.hpp"
#include "wire/share_group_offsets.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;
using model::BrokerId;
using model::ErrorCode;
using model::Faults;
using model::Group;
using model::GroupType;
using Names = std::vector<std::string>;

constexpr std::size_t groups_per_request = 5'000;
constexpr std::size_t partitions_per_request = 50'000;
constexpr auto right_lifetime = std::chrono::minutes(5);

// Calls `use` for each slice of at most `size` items.
template <class Item, class Use>
void in_batches(const std::vector<Item>& items, std::size_t size, Use use) {
  for (std::size_t first = 0; first < items.size(); first += size) {
    const auto slice = std::span(items).subspan(first, std::min(size, items.size() - first));
    use(std::vector<Item>(slice.begin(), slice.end()));
  }
}

template <class Predicate>
std::map<BrokerId, Names> by_coordinator(std::span<const Group> groups, Predicate wanted) {
  std::map<BrokerId, Names> names;
  for (const Group& group : groups) {
    if (group.coordinator && wanted(group)) names[*group.coordinator].push_back(group.name);
  }
  return names;
}

// The group that a part of a reply is about, unless that part is an error.
Group* answered(std::span<Group> groups, std::string_view name, ErrorCode error, ApiKey api, Faults& faults) {
  if (error != ErrorCode::none) {
    add_refusal(faults, api, error, model::named("group", name));
    return nullptr;
  }
  const auto found = std::ranges::lower_bound(groups, name, std::less<>{}, &Group::name);
  return found != groups.end() && found->name == name ? &*found : nullptr;
}

class NativeSource final : public Source {
 public:
  explicit NativeSource(broker::Pool& pool) : pool_(pool) {}

  std::optional<model::Layout> read_layout(const model::NameFilter& keep_topic, Faults& faults) override {
    std::optional<model::Layout> layout;
    for (const broker::Answer& answer : pool_.ask_any(wire::metadata_request())) {
      open_answer(answer, ApiKey::metadata, faults,
                  [&](const wire::Reply& reply) { layout = wire::read_metadata(reply, keep_topic); });
    }
    if (!layout) return std::nullopt;
    pool_.set_brokers(layout->brokers);
    brokers_.clear();
    for (const model::Broker& broker : layout->brokers) brokers_.push_back(broker.id);
    return layout;
  }

  std::vector<Group> list_groups(const model::Layout& layout, Faults& faults) override {
    std::vector<Group> groups;
    Exchange exchange;
    for (const model::Broker& broker : layout.brokers) {
      exchange.add(broker.id, wire::list_groups_request(), [&, id = broker.id](const wire::Reply& reply) {
        wire::GroupListing listing = wire::read_list_groups(reply);
        add_refusal(faults, ApiKey::list_groups, listing.error,
                    fmt::format("groups of broker {}", number(id)));
        for (Group& group : listing.groups) groups.emplace_back(std::move(group)).coordinator = id;
      });
    }
    exchange.run(pool_, faults);
    return groups;
  }

  void find_coordinators(std::span<Group> groups, Faults& faults) override {
    constexpr ApiKey api = ApiKey::find_coordinator;
    if (brokers_.empty()) return;
    const auto up = std::ranges::find_if(brokers_, [&](BrokerId broker) { return pool_.is_up(broker); });
    const BrokerId broker = up != brokers_.end() ? *up : brokers_.front();
    Names unplaced;
    for (const Group& group : groups) {
      if (!group.coordinator) unplaced.push_back(group.name);
    }
    Exchange exchange;
    in_batches(unplaced, batch_size(broker, api, wire::find_coordinator_batched), [&](const Names& names) {
      exchange.add(broker, wire::find_coordinator_request(names),
                   [&, first = names.front()](const wire::Reply& reply) {
                     for (const wire::Coordinator& found : wire::read_find_coordinator(reply, first)) {
                       if (Group* group = answered(groups, found.group, found.error, api, faults))
                         group->coordinator = found.broker;
                     }
                   });
    });
    exchange.run(pool_, faults);
  }

  void read_members(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    Exchange exchange;
    for (const GroupType type : wire::describable_types) {
      const auto wanted = [&](const Group& group) { return group.type == type && !group.membership; };
      for (const auto& placed : by_coordinator(groups, wanted)) {
        in_batches(placed.second, groups_per_request, [&](const Names& names) {
          const wire::Request request = wire::describe_groups_request(type, names);
          exchange.add(placed.first, request, [&, type, api = request.api](const wire::Reply& reply) {
            for (wire::GroupDescription& told : wire::read_group_descriptions(type, reply, layout)) {
              if (Group* group = answered(groups, told.name, told.error, api, faults))
                group->membership = std::move(told.membership);
            }
          });
        });
      }
    }
    exchange.run(pool_, faults);
  }

  void read_commits(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    constexpr ApiKey api = ApiKey::offset_fetch;
    Exchange exchange;
    for (const auto& placed :
         by_coordinator(groups, [](const Group& group) { return group.type != GroupType::share; })) {
      const BrokerId broker = placed.first;
      in_batches(placed.second, batch_size(broker, api, wire::offset_fetch_batched), [&](const Names& names) {
        exchange.add(broker, wire::offset_fetch_request(names),
                     [&, first = names.front()](const wire::Reply& reply) {
                       for (wire::GroupCommits& told : wire::read_offset_fetch(reply, first, layout)) {
                         if (Group* group = answered(groups, told.name, told.error, api, faults))
                           group->commits = std::move(told.commits);
                       }
                     });
      });
    }
    exchange.run(pool_, faults);
  }

  void read_share_lags(const model::Layout& layout, std::span<Group> groups, Faults& faults) override {
    constexpr ApiKey api = ApiKey::describe_share_group_offsets;
    const auto read = [&](const wire::Reply& reply) {
      for (wire::ShareGroupLags& told : wire::read_share_group_offsets(reply, layout)) {
        add_refusal(faults, api, told.error, model::named("group", told.name));
        // Each partition's lag stands by itself, so an error costs only its own.
        if (Group* group = answered(groups, told.name, ErrorCode::none, api, faults)) {
          group->share_lags = std::move(told.lags);
          group->has_whole_share_lags = told.error == ErrorCode::none;
        }
      }
    };
    Exchange exchange;
    for (const auto& placed :
         by_coordinator(groups, [](const Group& group) { return group.type == GroupType::share; })) {
      in_batches(placed.second, groups_per_request, [&](const Names& names) {
        exchange.add(placed.first, wire::share_group_offsets_request(names), read);
      });
    }
    exchange.run(pool_, faults);
  }

  void read_offsets(model::Layout& layout, const PartitionsByLeader& partitions, model::LogEdge edge,
                    Faults& faults) override {
    Exchange exchange;
    for (const auto& led : partitions) {
      in_batches(led.second, partitions_per_request, [&](const std::vector<model::Index>& batch) {
        exchange.add(led.first, wire::list_offsets_request(layout, batch, edge),
                     [&, leader = led.first](const wire::Reply& reply) {
                       const std::string subject = fmt::format("offsets from broker {}", number(leader));
                       for (const wire::PartitionOffset& told : wire::read_list_offsets(reply, layout)) {
                         layout.partitions[told.partition].offset(edge) = told.offset;
                         add_refusal(faults, ApiKey::list_offsets, told.error, subject);
                       }
                     });
      });
    }
    exchange.run(pool_, faults);
  }

  std::set<std::string> find_missing(const std::vector<std::string>& topics, Faults& faults) override {
    const auto told = read_named_topics(pool_, topics, faults);
    std::set<std::string> missing;
    for (const std::string& topic : topics) {
      if (told && told->is_missing(topic)) missing.insert(topic);
    }
    return missing;
  }

  // The listing of all topics hides those that the user may not describe, so that right is tried by name.
  bool may_have_transactions(const model::Layout& layout, Faults& faults) override {
    if (layout.shows_transaction_log) return true;
    if (model::Clock::now() >= next_trial_) {
      for (const broker::Answer& answer :
           pool_.ask_any(wire::metadata_request({std::string(model::transaction_log)}))) {
        open_answer(answer, ApiKey::metadata, faults, [&](const wire::Reply& reply) {
          would_see_transaction_log_ = wire::read_named_topics(reply).is_missing(model::transaction_log);
          next_trial_ = model::Clock::now() + right_lifetime;
        });
      }
    }
    return !would_see_transaction_log_;
  }

  [[nodiscard]] bool is_up(BrokerId broker) const override { return pool_.is_up(broker); }

 private:
  // Kafka 2.8 takes one group a request.
  [[nodiscard]] std::size_t batch_size(BrokerId broker, ApiKey api, wire::Version batched_from) const {
    return pool_.supports(broker, api, batched_from) ? groups_per_request : 1;
  }

  broker::Pool& pool_;
  std::vector<BrokerId> brokers_;
  bool would_see_transaction_log_ = false;
  model::Instant next_trial_;
};

}  // namespace

std::unique_ptr<Source> make_native_source(broker::Pool& pool) {
  return std::make_unique<NativeSource>(pool);
}

}  // namespace tidemark::collect
