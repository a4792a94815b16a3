// Reads a file that people write.
#pragma once

#include <filesystem>
#include <string>

namespace tidemark::config {

// UTF-8 of up to 8 MB, without its byte-order mark. Throws Error, which names the setting if it cannot be
// read.
std::string read_text_file(const std::filesystem::path& path, std::string_view setting);

}  // namespace tidemark::config
