#include "wire/metadata.hpp"

#include <algorithm>

namespace tidemark::wire {
namespace {

constexpr std::size_t least_partition_bytes = 18;

void read_partition(Reader& in, model::LayoutBuilder& layout, std::vector<std::int32_t>& replicas) {
  in.error();  // says no more than the leader does
  const std::int32_t partition_number = in.int32();
  const std::int32_t leader = in.int32();
  in.int32();  // leader epoch
  replicas.resize(in.array(4));
  for (std::int32_t& replica : replicas) replica = in.int32();
  const std::size_t in_sync_replicas = in.array(4);
  in.raw(4 * in_sync_replicas);
  in.skip_int32s();  // offline replicas
  in.end();
  layout.set_partition(partition_number, leader, replicas, in_sync_replicas);
}

Request request_for(Writer& topics, bool with_operations) {
  topics.boolean(false);                                     // allow auto topic creation
  topics.boolean(with_operations).boolean(with_operations);  // of the cluster and of topics
  return fixed_request(model::ApiKey::metadata, {10, 10}, topics.end());
}

Operations read_operations(Reader& in) {
  // The least number stands for none.
  return {static_cast<std::uint32_t>(std::max(in.int32(), 0))};
}

NamedTopics read_up_to_last_topic(Reader& in, const model::NameFilter& keep_topic) {
  model::LayoutBuilder layout;
  in.int32();  // throttle time
  in.structs([&] {
    layout.add_broker(
        {model::BrokerId{in.int32()}, {std::string(in.string()), static_cast<std::uint16_t>(in.int32())}});
    in.string();  // rack
  });
  std::string cluster_id(in.string());
  in.int32();  // controller

  NamedTopics told;
  std::vector<std::int32_t> replicas;
  in.structs([&] {
    const model::ErrorCode error = in.error();  // a topic in error has no partitions
    const std::string_view name = in.string();
    if (error != model::ErrorCode::none) told.errors[std::string(name)] = error;
    const model::TopicId id = in.uuid();
    in.boolean();  // internal
    const std::uint32_t partition_count = in.array(least_partition_bytes);
    layout.add_topic(std::string(name), id, partition_count);
    for (std::uint32_t i = 0; i < partition_count; ++i) read_partition(in, layout, replicas);
    if (const Operations operations = read_operations(in); operations.bits != 0)
      told.operations[std::string(name)] = operations;
  });
  told.layout = std::move(layout).finish(std::move(cluster_id), keep_topic);
  return told;
}

}  // namespace

Request metadata_request() { return request_for(Writer().null(), false); }

model::Layout read_metadata(const Reply& reply, const model::NameFilter& keep_topic) {
  Reader in = reply.body();
  return read_up_to_last_topic(in, keep_topic).layout;
}

Request metadata_request(const std::vector<std::string>& topics, bool with_operations) {
  const std::string no_id(sizeof(model::TopicId), '\0');
  Writer out;
  out.array(topics.size());
  for (const std::string& topic : topics) out.raw(no_id).string(topic).end();
  return request_for(out, with_operations);
}

NamedTopics read_named_topics(const Reply& reply) {
  Reader in = reply.body();
  NamedTopics told = read_up_to_last_topic(in, [](std::string_view) { return true; });
  told.cluster_operations = read_operations(in);
  return told;
}

}  // namespace tidemark::wire
