// Kafka's names are bytes; labels and logs need text.
#pragma once

#include <string>
#include <string_view>

namespace tidemark::model {

// Valid UTF-8 comes back as it is. Each byte of anything else, of NUL and of U+FFFD becomes U+FFFD and two
// hex digits, so different names never give the same text.
std::string to_text(std::string_view bytes);

// `group "billing"`, for a message. Control characters are escaped.
std::string named(std::string_view kind, std::string_view name);

// With control characters, those that turn the direction of text, and bytes that are not UTF-8 escaped, so
// that it can neither forge a line nor drive a terminal.
std::string printable(std::string_view bytes);

// Rounded for reading, such as 12,345 and 3.5, and 1.2 s, 14 min and 3.0 d.
std::string spell_count(double count);
std::string spell_rate(double per_second);
std::string spell_seconds(double seconds);

std::string lower_case(std::string_view text);

}  // namespace tidemark::model
