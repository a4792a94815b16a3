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

std::string lower_case(std::string_view text);

}  // namespace tidemark::model
