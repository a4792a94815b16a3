// Well-formed bodies of replies, for seeds. They tell of one cluster, with the topics "a" and "orders".
#pragma once

#include <string>

#include "model/membership.hpp"
#include "wire/message.hpp"

namespace tidemark::fuzz {

// What `metadata_body` reads as.
const model::Layout& sample_layout();

std::string api_versions_body();
std::string sasl_handshake_body();
std::string sasl_authenticate_body();
std::string describe_acls_body();
std::string metadata_body();
std::string list_groups_body(wire::Version version);
std::string find_coordinator_body(wire::Version version);

// These give every partition the same numbers.
std::string list_offsets_body(model::Offset offset, std::int64_t stamp = -1);
std::string offset_fetch_body(wire::Version version, model::Offset offset);
std::string share_group_offsets_body(std::int64_t lag);
std::string log_dirs_body(wire::Version version, std::int64_t bytes);

// A stable group of two members.
std::string description_body(model::GroupType type);
// A Streams group whose subtopology names a topic `times` times, and whose members each name a task as often.
std::string repetitive_streams_body(std::size_t times);

// What a classic group's member writes, and the part of a description that carries it.
std::string subscription_blob();
std::string assignment_blob();
std::string classic_members(std::string_view subscription, std::string_view assignment);

}  // namespace tidemark::fuzz
