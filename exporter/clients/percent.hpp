// Percent-encoding, as in URLs.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tidemark::clients {

// Both throw Malformed.
std::string percent_decode(std::string_view text);
std::map<std::string, std::string> parse_query(std::string_view query);

}  // namespace tidemark::clients
