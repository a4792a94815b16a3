#include "http/headers.hpp"

#include <algorithm>
#include <cctype>

#include "auth/secrets.hpp"

namespace tidemark::http {
namespace {

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Removes and returns the text up to the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view item = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(item.size() + 1, text.size()));
  return trim(item);
}

bool same_word(std::string_view one, std::string_view other) {
  return std::ranges::equal(
      one, other, [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

}  // namespace

bool accepts_gzip(std::string_view accept_encoding) {
  while (!accept_encoding.empty()) {
    std::string_view item = take_until(accept_encoding, ',');
    if (!same_word(take_until(item, ';'), "gzip")) continue;
    // A weight of 0 refuses it.
    return trim(item).empty() || item.find_first_of("123456789") != std::string_view::npos;
  }
  return false;
}

std::string_view basic_credentials(std::string_view authorization) {
  const std::string_view scheme = take_until(authorization, ' ');
  return same_word(scheme, "Basic") ? trim(authorization) : "";
}

bool bears_token(std::string_view authorization, std::string_view token) {
  const std::string_view scheme = take_until(authorization, ' ');
  return same_word(scheme, "Bearer") && auth::same_secret(trim(authorization), token);
}

}  // namespace tidemark::http
