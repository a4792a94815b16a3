// Bytes as text, and their digests.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tidemark::auth {

// With the URL-safe alphabet, and without padding.
std::string to_base64url(std::string_view bytes);
// Takes either alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);
std::string to_hex(std::string_view bytes);
// All but RFC 3986's unreserved characters.
std::string percent_encoded(std::string_view text);

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);

}  // namespace tidemark::auth
