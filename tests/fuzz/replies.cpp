#include "fuzz/replies.hpp"

#include <array>

#include "wire/metadata.hpp"

namespace tidemark::fuzz {
namespace {

using model::GroupType;
using wire::Writer;

constexpr std::array<std::string_view, 2> sample_topics{"a", "orders"};
constexpr std::int32_t partitions_each = 2;
constexpr std::string_view topic_id = "0123456789abcdef";

Writer after_throttle_time() { return std::move(Writer().int32(0)); }

// `write_fields` writes what follows a partition's number.
template <class WriteFields>
void write_topics(Writer& out, WriteFields write_fields, std::string_view after_name = "") {
  out.array(sample_topics.size());
  for (const std::string_view topic : sample_topics) {
    out.string(topic).raw(after_name).array(partitions_each);
    for (std::int32_t number = 0; number < partitions_each; ++number) {
      out.int32(number);
      write_fields();
      out.end();
    }
    out.end();
  }
}

void write_assignment(Writer& out, std::int32_t partition) {
  out.array(1).raw(topic_id).string("orders").array(1).int32(partition).end().end();
}

void write_consumer_or_share_members(Writer& out, GroupType type) {
  const bool is_consumer = type == GroupType::consumer;
  out.string("uniform").array(partitions_each);
  for (std::int32_t member = 0; member < partitions_each; ++member) {
    out.string("member-" + std::to_string(member));
    if (is_consumer) out.null();  // instance id
    out.string("rack").int32(3).string("client").string("/::1").strings(sample_topics);
    if (is_consumer) write_assignment(out.null(), member);  // after the subscribed pattern
    write_assignment(out, member);
    out.end();
  }
}

void write_tasks(Writer& out, std::int32_t task, std::size_t times) {
  out.array(1).string("0").array(times);
  for (std::size_t i = 0; i < times; ++i) out.int32(task);
  out.end();
}

void write_streams_members(Writer& out, std::size_t times) {
  const auto write_internal_topic = [&](std::string_view name) {
    out.array(1).string(name).int32(partitions_each).int16(1).array(1).string("k").string("v").end().end();
  };
  out.int8(1).int32(0).array(1).string("0").strings(std::vector<std::string_view>(times, "a"));
  out.array(1).string("sink");
  write_internal_topic("changelog");
  write_internal_topic("orders");
  out.end().end().array(partitions_each);
  for (std::int32_t member = 0; member < partitions_each; ++member) {
    out.string("member-" + std::to_string(member)).int32(3).null().null().string("client").string("/::1");
    out.int32(0).string("process").int8(1).string("host").int16(80).end();
    out.array(1).string("k").string("v").end();                 // tags
    out.array(1).string("0").int32(0).int64(5).end().array(0);  // tasks' offsets and end offsets
    write_tasks(out, member, times);
    write_tasks(out, 1 - member, 1);  // standby
    out.array(0).end().array(0).array(0).array(0).end().boolean(false).end();
  }
}

std::string description_of(GroupType type, std::size_t times) {
  Writer out = after_throttle_time();
  out.array(1).int16(0);
  if (type == GroupType::classic) {
    out.string("billing").string("Stable").raw(classic_members(subscription_blob(), assignment_blob()));
  } else {
    out.null().string("billing").string("Stable").int32(3).int32(3);
    type == GroupType::streams ? write_streams_members(out, times)
                               : write_consumer_or_share_members(out, type);
  }
  return out.int32(0).end().end().take();
}

}  // namespace

const model::Layout& sample_layout() {
  static const model::Layout layout = wire::read_named_topics({10, metadata_body()}).layout;
  return layout;
}

std::string api_versions_body() {
  Writer out;
  out.int16(0).array(2).int16(3).int16(0).int16(13).end().int16(9).int16(1).int16(10).end();
  return out.int32(0).end().take();
}

std::string sasl_handshake_body() {
  return Writer().int16(0).int32(2).legacy_string("PLAIN").legacy_string("SCRAM-SHA-256").take();
}

std::string sasl_authenticate_body() {
  return Writer().int16(0).null().string("r=nonce,s=salt,i=4096").int64(60'000).end().take();
}

std::string describe_acls_body() { return after_throttle_time().int16(31).null().array(0).end().take(); }

std::string metadata_body() {
  Writer out = after_throttle_time();
  out.array(1).int32(1).string("kafka-1").int32(9092).null().end().string("cluster").int32(1);
  out.array(sample_topics.size());
  for (const std::string_view topic : sample_topics) {
    out.int16(0).string(topic).raw(topic_id).boolean(false).array(partitions_each);
    for (std::int32_t number = 0; number < partitions_each; ++number) {
      out.int16(0).int32(number).int32(1).int32(0);
      out.array(2).int32(1).int32(2).array(1).int32(1).array(1).int32(2).end();  // all, in sync, offline
    }
    out.int32(0).varint(1).varint(9).varint(3).raw("new");  // a tagged field
  }
  return out.int32(0).end().take();
}

std::string list_groups_body(wire::Version version) {
  Writer out = after_throttle_time();
  out.int16(0).array(2);
  for (const std::string_view state : {"Stable", "Empty"}) {
    out.string("billing").string("consumer").string(state);
    if (version >= 5) out.string("streams");
    out.end();
  }
  return out.end().take();
}

std::string find_coordinator_body(wire::Version version) {
  Writer out = after_throttle_time();
  if (version < 4) return out.int16(0).null().int32(1).string("kafka-1").int32(9092).end().take();
  return out.array(1)
      .string("billing")
      .int32(1)
      .string("kafka-1")
      .int32(9092)
      .int16(0)
      .null()
      .end()
      .end()
      .take();
}

std::string list_offsets_body(model::Offset offset, std::int64_t stamp) {
  Writer out = after_throttle_time();
  write_topics(out, [&] { out.int16(0).int64(stamp).int64(offset).int32(0); });
  return out.end().take();
}

std::string offset_fetch_body(wire::Version version, model::Offset offset) {
  Writer out = after_throttle_time();
  if (version >= 8) out.array(1).string("billing");
  write_topics(out, [&] { out.int64(offset).int32(0).null().int16(0); });
  out.int16(0);
  if (version >= 8) out.end();
  return out.end().take();
}

std::string share_group_offsets_body(std::int64_t lag) {
  Writer out = after_throttle_time();
  out.array(1).string("workers");
  write_topics(out, [&] { out.int64(0).int32(0).int64(lag).int16(0).null(); }, topic_id);
  return out.int16(0).null().end().end().take();
}

std::string log_dirs_body(wire::Version version, std::int64_t bytes) {
  Writer out = after_throttle_time();
  if (version >= 3) out.int16(0);
  out.array(1).int16(0).string("/data");
  write_topics(out, [&] { out.int64(bytes).int64(0).boolean(false); });
  return out.end().end().take();
}

std::string description_body(GroupType type) { return description_of(type, 1); }

std::string repetitive_streams_body(std::size_t times) { return description_of(GroupType::streams, times); }

std::string subscription_blob() {
  Writer out;
  out.int16(3).int32(1).legacy_string("orders").int32(2).raw("ud");
  return out.int32(1).legacy_string("orders").int32(1).int32(0).int32(7).legacy_string("rack").take();
}

std::string assignment_blob() {
  return Writer().int16(3).int32(1).legacy_string("orders").int32(2).int32(0).int32(1).int32(-1).take();
}

std::string classic_members(std::string_view subscription, std::string_view assignment) {
  Writer out;
  out.string("consumer").string("range").array(2);
  out.string("busy").null().string("client").string("/::1").string(subscription).string(assignment).end();
  return out.string("idle").string("pod-0").string("client").string("/::1").null().null().end().take();
}

}  // namespace tidemark::fuzz
