// The part of a group's description that differs with its type. Each reads up to the end of the members.
#pragma once

#include <optional>

#include "model/membership.hpp"
#include "wire/codec.hpp"

namespace tidemark::wire {

// Returns the generation before the present one, where the members tell it.
std::optional<std::int32_t> read_classic_members(Reader& in, model::MembershipBuilder& group);
void read_consumer_members(Reader& in, model::MembershipBuilder& group);
void read_share_members(Reader& in, model::MembershipBuilder& group);
void read_streams_members(Reader& in, model::MembershipBuilder& group);

}  // namespace tidemark::wire
