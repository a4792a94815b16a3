#include "wire/list_offsets.hpp"

#include <algorithm>

namespace tidemark::wire {
namespace {

struct Query {
  model::Index partition;
  std::int64_t timestamp;
};

Request request_for(const model::Layout& layout, std::span<const Query> queries, bool read_committed,
                    VersionRange versions) {
  constexpr std::int32_t as_a_consumer = -1;
  constexpr std::int32_t any_leader_epoch = -1;

  Writer topics;
  std::size_t topic_count = 0;
  for (auto next = queries.begin(); next != queries.end(); ++topic_count) {
    const model::Topic& topic = layout.topic_of(next->partition);
    const auto last = std::ranges::lower_bound(
        next, queries.end(), topic.first_partition + topic.partition_count, {}, &Query::partition);
    topics.string(topic.name).array(static_cast<std::size_t>(last - next));
    for (; next != last; ++next) {
      topics.int32(static_cast<std::int32_t>(next->partition - topic.first_partition));
      topics.int32(any_leader_epoch).int64(next->timestamp).end();
    }
    topics.end();
  }
  Writer out;
  out.int32(as_a_consumer).boolean(read_committed).array(topic_count).raw(topics.take()).end();
  return fixed_request(model::ApiKey::list_offsets, versions, out);
}

std::pair<std::int64_t, Version> timestamp_and_version(const model::Probe& probe) {
  if (probe.kind == model::Probe::Kind::max_timestamp) return {-3, list_offsets_with_max_timestamp};
  if (probe.kind == model::Probe::Kind::local_start) return {-4, list_offsets_with_local_start};
  return {probe.time, 6};
}

}  // namespace

Request list_offsets_request(const model::Layout& layout, std::span<const model::Index> partitions,
                             model::LogEdge edge) {
  std::vector<Query> queries;
  queries.reserve(partitions.size());
  for (const model::Index partition : partitions) queries.push_back({partition, timestamp_of(edge)});
  return request_for(layout, queries, edge == model::LogEdge::last_stable, {6, 6});
}

Request look_up_request(const model::Layout& layout, std::span<const model::LookUp> look_ups) {
  std::vector<Query> queries;
  Version needed = 0;
  for (const model::LookUp& look_up : look_ups) {
    const auto [timestamp, version] = timestamp_and_version(look_up.probe);
    queries.push_back({look_up.partition, timestamp});
    needed = std::max(needed, version);
  }
  // read_committed would find nothing inside an open transaction.
  return request_for(layout, queries, false, {needed, needed});
}

std::vector<PartitionOffset> read_list_offsets(const Reply& reply, const model::Layout& layout) {
  Reader in = reply.body();
  std::vector<PartitionOffset> offsets;
  in.int32();  // throttle time
  in.structs([&] {
    const model::Topic* topic = layout.find_topic(in.string());
    in.structs([&] {
      const auto partition = model::partition_index(topic, in.int32());
      const model::ErrorCode error = in.error();
      const model::Millis stamp = in.int64();
      const model::Offset offset = in.int64();
      in.int32();  // leader epoch
      if (!partition) return;
      offsets.push_back({*partition, error, std::nullopt, stamp});
      if (error == model::ErrorCode::none && offset >= 0) offsets.back().offset = offset;
    });
  });
  return offsets;
}

}  // namespace tidemark::wire
