#include "views/embedded.hpp"

#include <map>

namespace tidemark::views {

std::optional<std::string_view> embedded_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "embedded.inc"
  };
  const auto found = files.find(name);
  return found != files.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace tidemark::views
