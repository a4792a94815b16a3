#include "config/text_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "config/config.hpp"

namespace tidemark::config {

std::string read_text_file(const std::filesystem::path& path, std::string_view setting) {
  constexpr std::size_t max_bytes = std::size_t{8} << 20U;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char letter = 0; text.size() <= max_bytes && file.get(letter);) text += letter;
  if (!file.is_open() || file.bad())
    throw Error(fmt::format("{}: cannot read {}: {}", setting, path.string(),
                            std::generic_category().message(errno)));
  if (text.size() > max_bytes) throw Error(fmt::format("{}: larger than 8 MB", path.string()));
  if (text.find('\0') != std::string::npos)
    throw Error(fmt::format("{}: not UTF-8 text; save it as that", path.string()));
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

}  // namespace tidemark::config
