// The request headers whose values need reading.
#pragma once

#include <string_view>

namespace tidemark::http {

bool accepts_gzip(std::string_view accept_encoding);
// Empty if the header has another scheme.
std::string_view basic_credentials(std::string_view authorization);
bool bears_token(std::string_view authorization, std::string_view token);

}  // namespace tidemark::http
