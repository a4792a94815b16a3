#include "collect/cycle.hpp"

#include <algorithm>

#include "model/caps.hpp"
#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::Clock;
using model::Collector;
using model::Faults;
using model::Group;
using model::Need;
using model::Observation;

bool has_wanted_state(const Group& group, const Options& options) {
  return group.declared || ((options.states.empty() || options.states.contains(group.listed_state)) &&
                            !options.excluded_states.contains(group.listed_state));
}

// Adds each listed or declared group that the filters keep, once and in order.
void select_groups(std::vector<Group> listed, bool is_whole_list, const Options& options,
                   Observation& observation) {
  std::map<std::string, Group> by_name;
  for (Group& group : listed) {
    const auto [entry, is_first] = by_name.try_emplace(group.name, group);
    // Two brokers claim it, and the one that is out of date cannot be told from the listing.
    if (!is_first && entry->second.coordinator != group.coordinator)
      entry->second = {.name = group.name, .type = group.type, .listed_state = group.listed_state};
  }
  // Some brokers list only the groups that are running.
  for (const std::string& name : options.declared_groups) {
    const auto [entry, is_unlisted] = by_name.try_emplace(name, Group{name});
    entry->second.declared = true;
    if (is_whole_list || !is_unlisted) entry->second.is_listed = !is_unlisted;
  }

  for (auto& [name, group] : by_name) {
    if (!options.shard.owns(name) || !options.groups(name)) continue;
    if (has_wanted_state(group, options)) {
      observation.groups.push_back(std::move(group));
    } else {
      observation.resting_groups.push_back(name);
    }
  }
}

// Any client can name a group with 32 kB, which each of its series would repeat.
void refuse_long_names(std::vector<Group>& groups, Faults& faults) {
  std::erase_if(groups, [&](const Group& group) {
    if (group.declared || group.name.size() <= model::max_label_bytes) return false;
    faults.push_back({model::ApiKey::list_groups,
                      {model::cause::long_name,
                       model::named("the group that begins", group.name.substr(0, 40)) +
                           " has a name of more than 1024 bytes; leave it out with --group.exclude"}});
    return true;
  });
}

std::size_t count_names(const std::vector<Group>& groups) {
  std::set<std::string_view> names;
  for (const Group& group : groups) names.insert(group.name);
  return names.size();
}

// Returns how many groups are visible, if every broker listed its own.
std::optional<std::size_t> read_groups(Source& source, const Options& options, Observation& observation,
                                       Faults& faults) {
  std::vector<Group> listed = source.list_groups(observation.layout, faults);
  const auto visible = faults.empty() ? std::optional(count_names(listed)) : std::nullopt;
  observation.every_group_listed = faults.empty() && observation.layout.missing_brokers.empty();
  select_groups(std::move(listed), faults.empty(), options, observation);
  refuse_long_names(observation.groups, faults);
  observation.groups_left_out = cap_groups(observation.groups, options.max_groups, options.policies);
  source.find_coordinators(observation.groups, faults);
  if (options.needs.has(Need::members)) source.read_members(observation.layout, observation.groups, faults);
  return visible;
}

std::size_t brokers_up(const Source& source, const model::Layout& layout) {
  return static_cast<std::size_t>(std::ranges::count_if(
      layout.brokers, [&](const model::Broker& broker) { return source.is_up(broker.id); }));
}

void read_commits(Source& source, Observation& observation, Faults& faults) {
  const auto read = [&] {
    observation.commits_at = Clock::now();
    observation.commits_at_wall = std::chrono::system_clock::now();
    source.read_commits(observation.layout, observation.groups, faults);
  };
  const std::size_t up_before = brokers_up(source, observation.layout);
  read();
  if (brokers_up(source, observation.layout) >= up_before) return;

  // The wait for a lost broker has aged the others' commits, which would show as lag. It is skipped now.
  faults.clear();
  for (Group& group : observation.groups) group.commits.reset();
  read();
}

void mark_interest(model::Shard shard, Observation& observation) {
  if (shard.count == 1) return;
  std::vector<bool> is_read(observation.layout.partitions.size());
  for (const Group& group : observation.groups) {
    if (!group.commits) continue;
    for (const model::Commit& commit : *group.commits) is_read[commit.partition] = true;
  }
  for (model::Topic& topic : observation.layout.topics) {
    if (shard.owns(topic.name)) continue;
    const auto first = is_read.begin() + topic.first_partition;
    const bool has_reader = std::any_of(first, first + topic.partition_count, std::identity{});
    topic.interest = has_reader ? model::Interest::read : model::Interest::none;
  }
}

void read_offsets(Source& source, model::Needs needs, Observation& observation, Faults& faults) {
  model::Layout& layout = observation.layout;
  PartitionsByLeader partitions;
  for (const model::Topic& topic : layout.topics) {
    if (topic.interest == model::Interest::none) continue;
    for (model::Index i = topic.first_partition; i < topic.first_partition + topic.partition_count; ++i) {
      if (const auto leader = layout.partitions[i].leader) partitions[*leader].push_back(i);
    }
  }
  const auto read_if = [&](Need need, model::LogEdge edge) {
    if (needs.has(need)) source.read_offsets(layout, partitions, edge, faults);
  };
  observation.offsets_at = Clock::now();
  read_if(Need::high_watermarks, model::LogEdge::end);
  observation.offsets_by = Clock::now();
  read_if(Need::log_starts, model::LogEdge::start);
  if (needs.has(Need::markers))
    observation.may_have_transactions = source.may_have_transactions(layout, faults);
  if (observation.may_have_transactions)
    return read_if(Need::last_stable_offsets, model::LogEdge::last_stable);
  // No transaction can be open, which spares the brokers a third of the offsets.
  for (model::Partition& partition : layout.partitions) partition.last_stable = partition.high_watermark;
}

void find_missing_topics(Source& source, const Options& options, Observation& observation, Faults& faults) {
  std::vector<std::string> unlisted;
  for (const auto& [name, declared] : options.policies.topics) {
    if (options.shard.owns(name) && observation.layout.find_topic(name) == nullptr) unlisted.push_back(name);
  }
  if (!unlisted.empty()) observation.missing_topics = source.find_missing(unlisted, faults);
}

void note_unreachable(model::Health& health) {
  health.up = false;
  for (auto& [broker, up] : health.brokers) up = false;
  health.visible_topics.reset();
  health.visible_groups.reset();
}

void note_layout(model::Health& health, const Source& source, const Options& options,
                 const model::Layout& layout) {
  health.cluster = options.name.value_or(layout.cluster_id);
  health.cluster_id = layout.cluster_id;
  health.up = true;
  health.visible_topics = layout.visible_topics;
  health.brokers.clear();
  for (const model::Broker& broker : layout.brokers) health.brokers[broker.id] = source.is_up(broker.id);
  for (const model::BrokerId broker : layout.missing_brokers) health.brokers[broker] = false;
}

}  // namespace

std::optional<Observation> observe(Source& source, const Options& options, Monitor& monitor) {
  std::optional<model::Layout> layout;
  monitor.run(Collector::metadata,
              [&](Faults& faults) { layout = source.read_layout(options.topics, faults); });
  const bool reached = layout.has_value();
  Observation observation{.layout = std::move(layout).value_or(model::Layout{})};
  const auto run_if = [&](bool needed, Collector collector, const std::function<void(Faults&)>& round) {
    if (needed && reached) monitor.run(collector, round);
    if (needed && !reached) monitor.skip(collector);
    if (!needed) monitor.forget(collector);
  };

  observation.commits_at = Clock::now();
  const model::Needs needs = options.needs;
  std::optional<std::size_t> visible_groups;
  run_if(needs.has(Need::groups), Collector::groups,
         [&](Faults& faults) { visible_groups = read_groups(source, options, observation, faults); });
  // Commits come before end offsets, so that lag cannot be negative.
  run_if(needs.has(Need::commits), Collector::commits, [&](Faults& faults) {
    read_commits(source, observation, faults);
    // A group that is denied is so in every cycle.
    observation.has_every_commit = std::ranges::all_of(faults, [](const model::Fault& fault) {
      return fault.failure.error == "GROUP_AUTHORIZATION_FAILED";
    });
  });
  mark_interest(options.shard, observation);
  run_if(needs.has(Need::high_watermarks) || needs.has(Need::log_starts), Collector::offsets,
         [&](Faults& faults) { read_offsets(source, needs, observation, faults); });
  run_if(needs.has(Need::share_offsets), Collector::share_lag,
         [&](Faults& faults) { source.read_share_lags(observation.layout, observation.groups, faults); });
  run_if(needs.has(Need::declared_topics) && !options.policies.topics.empty(), Collector::declared_topics,
         [&](Faults& faults) { find_missing_topics(source, options, observation, faults); });

  if (!reached) {
    monitor.update(note_unreachable);
    return std::nullopt;
  }
  monitor.update([&](model::Health& health) {
    note_layout(health, source, options, observation.layout);
    health.visible_groups = visible_groups;
  });
  return observation;
}

}  // namespace tidemark::collect
