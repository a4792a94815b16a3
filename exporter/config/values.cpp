#include "config/values.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "model/text.hpp"

namespace tidemark::config {
namespace {

constexpr std::uint16_t default_kafka_port = 9092;
constexpr double most_seconds = 366 * 86400;

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw std::invalid_argument(fmt::format("{:?} is not {}", text, expected));
}

// None if the text has another shape. A missing port is -1.
std::optional<std::pair<std::string, int>> split_address(const std::string& text) {
  static const RE2 shape(R"(\s*(?:\[([[:xdigit:]:.]+(?:%\w+)?)\]|([\w.-]*))(?::(\d{1,5}))?\s*)");
  std::string ipv6;
  std::string host;
  std::string port;
  if (!RE2::FullMatch(text, shape, &ipv6, &host, &port)) return std::nullopt;
  const int number = port.empty() ? -1 : std::stoi(port);
  if (number > 65535) return std::nullopt;
  return std::pair(ipv6 + host, number);
}

std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == other[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

model::Duration parse_duration(std::string_view text, model::Duration least) {
  static const RE2 term(R"(\s*(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)\s*)");
  static const std::map<std::string, double> unit_seconds = {
      {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  const std::string lower = model::lower_case(text);
  re2::StringPiece rest(lower);
  double seconds = 0;
  double amount = 0;
  std::string unit;
  while (RE2::Consume(&rest, term, &amount, &unit)) seconds += amount * unit_seconds.at(unit);
  if (!rest.empty() || text.empty()) refuse(text, "a duration with its unit, such as 500ms, 5s or 1h30m");
  if (seconds < model::in_seconds(least) || seconds > most_seconds) {
    refuse(text, fmt::format("between {}s and a year", model::in_seconds(least)));
  }
  return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

std::size_t parse_count(std::string_view text, std::size_t least) {
  std::size_t count = 0;
  if (!RE2::FullMatch(std::string(text), R"((\d+))", &count) || count < least) {
    refuse(text, fmt::format("a whole number of {} or more, in digits alone", least));
  }
  return count;
}

model::Offset parse_marker_allowance(std::string_view text) {
  const std::size_t count = parse_count(text, 0);
  if (count > 1'000'000) throw std::invalid_argument("it must be at most 1000000");
  return static_cast<model::Offset>(count);
}

double parse_rate(std::string_view text) {
  double rate = 0;
  if (!RE2::FullMatch(std::string(text), R"((\d+(?:\.\d+)?))", &rate))
    refuse(text, "a number of records per second, such as 100 or 2.5");
  return rate;
}

std::string parse_choice(std::string_view text, std::initializer_list<std::string_view> choices) {
  std::string choice = model::lower_case(text);
  if (std::ranges::find(choices, choice) == choices.end())
    refuse(text, fmt::format("one of {}", fmt::join(choices, ", ")));
  return choice;
}

std::vector<std::string> parse_list(std::string_view text) {
  std::vector<std::string> items;
  std::istringstream list{std::string(text)};
  for (std::string item; std::getline(list >> std::ws, item, ',');)
    items.push_back(item.substr(0, item.find_last_not_of(' ') + 1));
  if (items.empty()) throw std::invalid_argument("it is empty");
  return items;
}

bool is_topic_name(const std::string& text) {
  static const RE2 legal(R"([\w.-]{1,249})");
  return RE2::FullMatch(text, legal) && text != "." && text != "..";
}

std::string parse_topic_name(const std::string& text) {
  if (!is_topic_name(text))
    refuse(text, "a topic's name: up to 249 letters, digits, dots, dashes and underscores");
  return text;
}

model::GroupState parse_group_state(const std::string& text) {
  std::string letters = model::lower_case(text);
  std::erase(letters, '_');
  std::vector<std::string_view> names;
  for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(model::GroupState::unknown); ++i) {
    if (model::lower_case(names.emplace_back(name(model::GroupState{i}))) == letters)
      return model::GroupState{i};
  }
  refuse(text, fmt::format("one of {}", fmt::join(names, ", ")));
}

model::Shard parse_shard(const std::string& text) {
  constexpr std::uint32_t most_shards = 1000;
  model::Shard shard;
  if (!RE2::FullMatch(text, R"((?:[\w.-]+-)?(\d+)/(\d+))", &shard.index, &shard.count) ||
      shard.index >= shard.count || shard.count > most_shards)
    refuse(text, "I/N, with I from 0 to N-1 and N at most 1000, such as 0/3");
  return shard;
}

bool parse_switch(std::string_view text) {
  return text == "1" || (text != "0" && parse_choice(text, {"true", "false"}) == "true");
}

void check_label_name(const std::string& name) {
  if (!RE2::FullMatch(name, "[a-zA-Z_][a-zA-Z0-9_]*"))
    throw std::invalid_argument(
        "a label's name is letters, digits and underscores, and does not start with a digit");
  if (RE2::FullMatch(name, "__.*|le|quantile"))
    throw std::invalid_argument("Prometheus or the alert rules use this label; choose another name");
}

std::vector<model::Address> parse_servers(std::string_view text) {
  if (text.find('@') != std::string_view::npos)
    throw std::invalid_argument("give HOST:PORT, and credentials as properties");
  if (text.find("://") != std::string_view::npos)
    refuse(text, "HOST:PORT; the protocol is the property security.protocol");
  std::vector<model::Address> servers;
  std::istringstream list{std::string(text)};
  for (std::string item; std::getline(list, item, ',');) {
    const auto address = split_address(item);
    if (!address || address->first.empty() || address->second == 0) refuse(item, "HOST:PORT");
    servers.push_back({address->first, address->second < 0 ? default_kafka_port
                                                           : static_cast<std::uint16_t>(address->second)});
  }
  if (servers.empty()) refuse(text, "HOST:PORT");
  return servers;
}

model::Address parse_listen_address(std::string_view text) {
  const auto address = split_address(std::string(text));
  if (!address || address->second < 0) refuse(text, "HOST:PORT or :PORT");
  return {address->first, static_cast<std::uint16_t>(address->second)};
}

bool is_loopback(const model::Address& address) {
  in_addr ipv4{};
  in6_addr ipv6{};
  if (inet_pton(AF_INET, address.host.c_str(), &ipv4) == 1)
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, address.host.c_str(), &ipv6) == 1) return IN6_IS_ADDR_LOOPBACK(&ipv6);
  return model::lower_case(address.host) == "localhost";
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string lower = model::lower_case(word.substr(0, 100));
  return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return std::pair(!candidate.starts_with(lower), edit_distance(lower, candidate));
  });
}

}  // namespace tidemark::config
