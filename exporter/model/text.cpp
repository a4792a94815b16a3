#include "model/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace tidemark::model {
namespace {

constexpr std::string_view replacement = "\xEF\xBF\xBD";

// The length of the well-formed sequence at the front (RFC 3629, section 4), or 0.
std::size_t sequence_length(std::string_view bytes) {
  const auto lead = static_cast<std::uint8_t>(bytes[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (bytes.size() < length) return 0;

  std::uint8_t lowest = 0x80;
  std::uint8_t highest = 0xBF;
  if (lead == 0xE0) lowest = 0xA0;
  if (lead == 0xED) highest = 0x9F;
  if (lead == 0xF0) lowest = 0x90;
  if (lead == 0xF4) highest = 0x8F;
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<std::uint8_t>(bytes[i]);
    if (next < lowest || next > highest) return 0;
    lowest = 0x80;
    highest = 0xBF;
  }
  return length;
}

bool is_control(std::string_view letter) {
  const auto is_between = [&](std::string_view first, std::string_view last) {
    return letter >= first && letter <= last;
  };
  return letter < " " || is_between("\x7F", "\xC2\x9F") || is_between("\xE2\x80\x8E", "\xE2\x80\x8F") ||
         is_between("\xE2\x80\xA8", "\xE2\x80\xAE") || is_between("\xE2\x81\xA6", "\xE2\x81\xA9");
}

}  // namespace

std::string to_text(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length =
        bytes[0] == '\0' || bytes.starts_with(replacement) ? 0 : sequence_length(bytes);
    if (length == 0) {
      text += fmt::format("{}{:02X}", replacement, static_cast<std::uint8_t>(bytes[0]));
    } else {
      text += bytes.substr(0, length);
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string named(std::string_view kind, std::string_view name) {
  return fmt::format("{} {:?}", kind, to_text(name));
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    const std::string_view letter = bytes.substr(0, std::max<std::size_t>(length, 1));
    if (length > 0 && !is_control(letter)) {
      text += letter;
    } else {
      for (const char byte : letter) text += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    }
    bytes.remove_prefix(letter.size());
  }
  return text;
}

std::string spell_count(double count) {
  std::string digits = fmt::format("{:.0f}", count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string spell_rate(double per_second) {
  return per_second > 0 && per_second < 9.95 ? fmt::format("{:.1f}", per_second) : spell_count(per_second);
}

std::string spell_seconds(double seconds) {
  if (seconds < 120) return spell_rate(seconds) + " s";
  if (seconds < 7200) return spell_rate(seconds / 60) + " min";
  return seconds < 172'800 ? spell_rate(seconds / 3600) + " h" : spell_rate(seconds / 86'400) + " d";
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace tidemark::model
