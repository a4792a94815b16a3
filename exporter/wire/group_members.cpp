#include "wire/group_members.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tidemark::wire {
namespace {

using model::MembershipBuilder;

// A static member gets a new member id when it restarts, without a rebalance.
std::string_view read_lasting_id(Reader& in, std::string_view member_id) {
  const std::string_view instance_id = in.string();
  return instance_id.empty() ? member_id : instance_id;
}

void read_client(Reader& in, std::string_view member_id, MembershipBuilder& group) {
  const std::string_view client_id = in.string();
  group.add_member(member_id, client_id, in.string());
}

// The classic protocol's two blobs are written by the members, in the old encoding. They are empty during a
// rebalance.

template <class Use>
void read_legacy_partitions(Reader& in, Use use) {
  for (std::uint32_t topics = in.legacy_array(); topics > 0; --topics) {
    const std::string_view topic = in.legacy_string();
    use(topic, in.int32s(in.legacy_array()));
  }
}

std::optional<std::int32_t> generation_in(std::string_view subscription) try {
  constexpr std::int16_t has_generation_from = 2;
  Reader in(subscription);
  if (subscription.empty() || in.int16() < has_generation_from) return std::nullopt;
  for (std::uint32_t topics = in.legacy_array(); topics > 0; --topics) in.legacy_string();
  in.raw(in.legacy_array());                        // user data
  read_legacy_partitions(in, [](auto, auto&&) {});  // owned
  const std::int32_t generation = in.int32();
  return generation >= 0 ? std::optional(generation) : std::nullopt;
} catch (const Malformed&) {
  return std::nullopt;
}

void read_classic_assignment(std::string_view assignment, MembershipBuilder& group) try {
  if (assignment.empty()) return;
  Reader in(assignment);
  in.int16();  // version
  read_legacy_partitions(in,
                         [&](std::string_view topic, const auto& numbers) { group.assign(topic, numbers); });
} catch (const Malformed&) {
  group.mark_unreadable();
}

// A null group only passes over it.
void read_assignment(Reader& in, MembershipBuilder* group) {
  in.structs([&] {
    in.uuid();
    const std::string_view topic = in.string();
    const std::vector<std::int32_t> numbers = in.int32s(in.array());
    if (group != nullptr) group->assign(topic, numbers);
  });
  in.end();
}

// A task is one partition of all the topics that its subtopology reads. Each topic and each task counts once,
// as in Streams itself, or a short reply could multiply them into any number of owners.
struct Subtopology {
  // The watched ones, with the most partitions first.
  std::vector<const model::Topic*> sources;
  std::set<std::int32_t> owned_tasks;
};
using Topology = std::map<std::string_view, Subtopology>;

std::string_view read_internal_topic(Reader& in) {
  const std::string_view name = in.string();
  in.raw(6);                                // partitions, replication factor
  in.structs([&] { in.skip_strings(2); });  // settings
  return name;
}

Topology read_topology(Reader& in, const model::Layout& layout) {
  Topology topology;
  if (!in.is_present()) return topology;
  in.int32();  // epoch
  std::set<const model::Topic*> seen;
  const auto add_source = [&](std::string_view id, std::string_view name) {
    Subtopology& reader = topology[id];
    const model::Topic* topic = layout.find_topic(name);
    if (topic != nullptr && seen.insert(topic).second) reader.sources.push_back(topic);
  };
  in.structs([&] {
    const std::string_view id = in.string();
    for (std::uint32_t topics = in.array(); topics > 0; --topics) add_source(id, in.string());
    in.skip_strings(in.array());                                   // repartition sinks
    in.structs([&] { read_internal_topic(in); });                  // changelogs
    in.structs([&] { add_source(id, read_internal_topic(in)); });  // repartition sources
  });
  in.end();
  for (auto& [id, subtopology] : topology)
    std::ranges::sort(subtopology.sources, std::greater{}, &model::Topic::partition_count);
  return topology;
}

void skip_tasks(Reader& in) {
  in.structs([&] {
    in.string();
    in.skip_int32s();
  });
}

void own_task(Subtopology& subtopology, std::int32_t number, MembershipBuilder& group) {
  if (!subtopology.owned_tasks.insert(number).second) return;
  for (const model::Topic* topic : subtopology.sources) {
    const auto partition = model::partition_index(topic, number);
    if (!partition) return;
    group.own(*partition);
  }
}

void read_active_tasks(Reader& in, Topology& topology, MembershipBuilder& group) {
  in.structs([&] {
    const auto found = topology.find(in.string());
    const std::vector<std::int32_t> numbers = in.int32s(in.array());
    if (found == topology.end()) return group.mark_unreadable();
    group.note_work(found->first, numbers);
    for (const std::int32_t number : numbers) own_task(found->second, number, group);
  });
}

}  // namespace

std::optional<std::int32_t> read_classic_members(Reader& in, MembershipBuilder& group) {
  const bool are_consumers = in.string() == "consumer";
  in.string();  // assignor
  std::optional<std::int32_t> generation;
  in.structs([&] {
    const std::string_view id = in.string();
    read_client(in, read_lasting_id(in, id), group);
    const std::string_view subscription = in.string();
    const std::string_view assignment = in.string();
    if (!are_consumers) return group.mark_unreadable();
    generation = std::max(generation, generation_in(subscription));
    read_classic_assignment(assignment, group);
  });
  return generation;
}

void read_consumer_members(Reader& in, MembershipBuilder& group) {
  in.string();  // assignor
  in.structs([&] {
    const std::string_view id = read_lasting_id(in, in.string());
    in.string();  // rack
    in.int32();   // epoch
    read_client(in, id, group);
    in.skip_strings(in.array());  // subscribed topics
    in.string();                  // subscribed pattern
    read_assignment(in, &group);
    read_assignment(in, nullptr);  // target
  });
}

void read_share_members(Reader& in, MembershipBuilder& group) {
  in.string();  // assignor
  in.structs([&] {
    const std::string_view id = in.string();
    in.string();  // rack
    in.int32();   // epoch
    read_client(in, id, group);
    in.skip_strings(in.array());  // subscribed topics
    read_assignment(in, &group);
  });
}

void read_streams_members(Reader& in, MembershipBuilder& group) {
  Topology topology = read_topology(in, group.layout());
  const auto skip_task_offset = [&] {
    in.string();
    in.raw(12);
  };
  in.structs([&] {
    const std::string_view member_id = in.string();
    in.int32();  // epoch
    const std::string_view id = read_lasting_id(in, member_id);
    in.string();  // rack
    read_client(in, id, group);
    in.int32();   // topology epoch
    in.string();  // process id
    if (in.is_present()) {
      in.string();  // the endpoint's host
      in.int16();   // and port
      in.end();
    }
    in.structs([&] { in.skip_strings(2); });  // tags
    in.structs(skip_task_offset);
    in.structs(skip_task_offset);
    read_active_tasks(in, topology, group);
    for (int kind = 0; kind < 2; ++kind) skip_tasks(in);  // standby and warm-up
    in.end();
    for (int kind = 0; kind < 3; ++kind) skip_tasks(in);  // the target's
    in.end();
    in.boolean();  // classic
  });
}

}  // namespace tidemark::wire
