#include "wire/list_offsets.hpp"

#include <algorithm>

namespace tidemark::wire {

Request list_offsets_request(const model::Layout& layout, std::span<const model::Index> partitions,
                             model::LogEdge edge) {
  constexpr std::int32_t as_a_consumer = -1;
  constexpr std::int8_t read_uncommitted = 0;
  constexpr std::int32_t any_leader_epoch = -1;

  Writer topics;
  std::size_t topic_count = 0;
  for (auto next = partitions.begin(); next != partitions.end(); ++topic_count) {
    const model::Topic& topic = layout.topic_of(*next);
    const auto last = std::lower_bound(next, partitions.end(), topic.first_partition + topic.partition_count);
    topics.string(topic.name).array(static_cast<std::size_t>(last - next));
    for (; next != last; ++next) {
      topics.int32(static_cast<std::int32_t>(*next - topic.first_partition));
      topics.int32(any_leader_epoch).int64(static_cast<std::int64_t>(edge)).end();
    }
    topics.end();
  }
  Writer out;
  out.int32(as_a_consumer).int8(read_uncommitted).array(topic_count).raw(topics.take()).end();
  return fixed_request(model::ApiKey::list_offsets, {6, 6}, out);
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
      in.int64();  // timestamp
      const model::Offset offset = in.int64();
      in.int32();  // leader epoch
      if (!partition) return;
      offsets.push_back({*partition, error});
      if (error == model::ErrorCode::none && offset >= 0) offsets.back().offset = offset;
    });
  });
  return offsets;
}

}  // namespace tidemark::wire
