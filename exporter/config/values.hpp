// Parsers for the kinds of value that settings take. Each throws std::invalid_argument, saying what it
// expects.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "model/membership.hpp"
#include "model/shard.hpp"

namespace tidemark::config {

// Such as 500ms, 5s or 1h30m.
model::Duration parse_duration(std::string_view text, model::Duration least);
std::size_t parse_count(std::string_view text, std::size_t least);
model::Offset parse_marker_allowance(std::string_view text);
// Records per second.
double parse_rate(std::string_view text);
// Matches in any letter case, and returns the choice.
std::string parse_choice(std::string_view text, std::initializer_list<std::string_view> choices);

// Items with commas between them; at least one.
std::vector<std::string> parse_list(std::string_view text);
bool is_topic_name(const std::string& text);
std::string parse_topic_name(const std::string& text);
model::GroupState parse_group_state(const std::string& text);
// I/N, or NAME-I/N.
model::Shard parse_shard(const std::string& text);

// true or false, or as Go's flags have it, 1 or 0.
bool parse_switch(std::string_view text);
// Throws unless users may give a series this label.
void check_label_name(const std::string& name);

// HOST:PORT or HOST, one or several with commas between them.
std::vector<model::Address> parse_servers(std::string_view text);
// HOST:PORT, or :PORT for every interface.
model::Address parse_listen_address(std::string_view text);
bool is_loopback(const model::Address& address);

// The candidate that is fewest edits away, of those that begin with the word if there are any.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace tidemark::config
