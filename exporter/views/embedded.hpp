// The style sheet and the runbooks, which the build puts into the binary.
#pragma once

#include <optional>
#include <string_view>

namespace tidemark::views {

// By its name, without the directory.
std::optional<std::string_view> embedded_file(std::string_view name);

}  // namespace tidemark::views
