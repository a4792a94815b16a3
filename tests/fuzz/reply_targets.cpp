// A target for each reader of exporter/wire.
#include <algorithm>

#include "fuzz/replies.hpp"
#include "fuzz/target.hpp"
#include "wire/api_versions.hpp"
#include "wire/describe_acls.hpp"
#include "wire/describe_groups.hpp"
#include "wire/describe_log_dirs.hpp"
#include "wire/find_coordinator.hpp"
#include "wire/group_members.hpp"
#include "wire/list_groups.hpp"
#include "wire/list_offsets.hpp"
#include "wire/metadata.hpp"
#include "wire/offset_fetch.hpp"
#include "wire/sasl.hpp"
#include "wire/share_group_offsets.hpp"

namespace tidemark::fuzz {
namespace {

using wire::Reply;
using wire::Version;

// The input's first byte chooses one of the versions that the request may be sent in.
Target reader_target(std::string name, wire::VersionRange versions, std::function<void(const Reply&)> read,
                     const std::function<std::string(Version)>& body) {
  const int count = versions.newest - versions.oldest + 1;
  Target target{std::move(name), [=, read = std::move(read)](std::string_view input) {
                  const int step = static_cast<std::uint8_t>(wire::Reader(input).int8()) % count;
                  read({static_cast<Version>(versions.oldest + step), std::string(input.substr(1))});
                }};
  for (int step = 0; step < count; ++step)
    target.seeds.push_back(static_cast<char>(step) + body(static_cast<Version>(versions.oldest + step)));
  return target;
}

auto in_any_version(std::string body) {
  return [body = std::move(body)](Version) { return body; };
}

// Callers index the layout with these, unchecked.
void require_known_partitions(const auto& entries) {
  for (const auto& entry : entries)
    require(entry.partition < sample_layout().partitions.size(), "a partition is one of the layout's");
}

void require_sound(const model::Membership& membership) {
  if (!membership.assignment) return;
  require_known_partitions(membership.assignment->owners);
  require(membership.assignment->idle_members <= membership.members, "idle members are members");
  for (const model::Ownership& owner : membership.assignment->owners)
    require(owner.member < membership.members, "an owner is a member");
}

void require_sound(const model::Layout& layout) {
  model::Index next = 0;
  for (const model::Topic& topic : layout.topics) {
    require(topic.first_partition == next, "topics' partitions follow each other");
    require(layout.find_topic(topic.name) == &topic && &layout.topic_of(next) == &topic, "a topic is found");
    next += topic.partition_count;
  }
  require(next == layout.partitions.size(), "each partition has a topic");
}

void try_headers(std::string_view input) {
  using enum model::ApiKey;
  for (const model::ApiKey api : {sasl_handshake, api_versions, metadata}) {
    const Reply reply = wire::open_reply(api, 0, 7, std::string(input));
    require(reply.body().remaining() + 4 <= input.size(), "the body follows the header");
  }
}

void try_api_versions(const Reply& reply) {
  const auto version = wire::negotiate(wire::read_api_versions(reply), model::ApiKey::offset_fetch, {7, 8});
  require(!version || version == 7 || version == 8, "the version chosen is one of ours");
}

void try_metadata(const Reply& reply) {
  require_sound(wire::read_metadata(reply, [](std::string_view topic) { return !topic.starts_with('a'); }));
  require_sound(wire::read_named_topics(reply).layout);
}

void try_list_offsets(const Reply& reply) {
  const auto offsets = wire::read_list_offsets(reply, sample_layout());
  require_known_partitions(offsets);
  for (const auto& told : offsets) require(told.offset.value_or(0) >= 0, "no offset is negative");
}

void try_offset_fetch(const Reply& reply) {
  for (const auto& group : wire::read_offset_fetch(reply, "billing", sample_layout())) {
    require_known_partitions(group.commits);
    for (const model::Commit& commit : group.commits) require(commit.offset >= 0, "no commit is negative");
  }
}

void try_share_group_offsets(const Reply& reply) {
  for (const auto& group : wire::read_share_group_offsets(reply, sample_layout()))
    require_known_partitions(group.lags);
}

void try_log_dirs(const Reply& reply) {
  require_known_partitions(wire::read_describe_log_dirs(reply, sample_layout()).replicas);
}

void try_find_coordinator(const Reply& reply) { wire::read_find_coordinator(reply, "billing"); }

// A member writes these, and so can never spoil the reply that carries them.
void try_blobs(std::string_view subscription, std::string_view assignment) try {
  const std::string bytes = classic_members(subscription, assignment);
  wire::Reader in(bytes);
  model::MembershipBuilder group(sample_layout());
  const auto generation = wire::read_classic_members(in, group);
  const model::Membership membership = std::move(group).finish(model::GroupState::stable, generation);
  require(membership.members == 2, "every member is counted");
  require_sound(membership);
} catch (const wire::Malformed&) {
  require(false, "a member's bytes leave the reply readable");
}

Target description_target(model::GroupType type) {
  const auto read = [type](const Reply& reply) {
    for (const auto& group : wire::read_group_descriptions(type, reply, sample_layout())) {
      if (group.membership) require_sound(*group.membership);
    }
  };
  Target target =
      reader_target("describe_" + std::string(name(type)), wire::describe_groups_request(type, {}).versions,
                    read, in_any_version(description_body(type)));
  if (type == model::GroupType::streams) target.seeds.push_back('\0' + repetitive_streams_body(400));
  return target;
}

}  // namespace

std::vector<Target> reply_targets() {
  using namespace wire;
  std::vector<Target> targets{
      {"header",
       try_headers,
       {Writer().int32(7).varint(1).varint(0).varint(3).raw("tag").raw("body").take()}},
      {"subscription", [](std::string_view input) { try_blobs(input, ""); }, {subscription_blob()}},
      {"assignment", [](std::string_view input) { try_blobs("", input); }, {assignment_blob()}},
      reader_target("api_versions", api_versions_request().versions, try_api_versions,
                    in_any_version(api_versions_body())),
      reader_target("sasl_handshake", sasl_handshake_request("").versions, read_sasl_handshake,
                    in_any_version(sasl_handshake_body())),
      reader_target("sasl_authenticate", sasl_authenticate_request("").versions, read_sasl_authenticate,
                    in_any_version(sasl_authenticate_body())),
      reader_target("describe_acls", describe_acls_request().versions, read_describe_acls_error,
                    in_any_version(describe_acls_body())),
      reader_target("metadata", metadata_request().versions, try_metadata, in_any_version(metadata_body())),
      reader_target("list_groups", list_groups_request().versions, read_list_groups, list_groups_body),
      reader_target("find_coordinator", find_coordinator_request({"billing"}).versions, try_find_coordinator,
                    find_coordinator_body),
      reader_target("list_offsets", {6, list_offsets_with_local_start}, try_list_offsets,
                    in_any_version(list_offsets_body(100, 1))),
      reader_target("offset_fetch", offset_fetch_request({"billing"}).versions, try_offset_fetch,
                    [](Version version) { return offset_fetch_body(version, 100); }),
      reader_target("share_group_offsets", share_group_offsets_request({}).versions, try_share_group_offsets,
                    in_any_version(share_group_offsets_body(100))),
      reader_target("log_dirs", describe_log_dirs_request(sample_layout()).versions, try_log_dirs,
                    [](Version version) { return log_dirs_body(version, 100); }),
  };
  std::ranges::transform(describable_types, std::back_inserter(targets), description_target);
  return targets;
}

}  // namespace tidemark::fuzz
