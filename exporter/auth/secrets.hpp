// Secrets: where they come from, and how they are compared.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark::auth {

// Empty if it is not set.
std::string environment(const char* name);

// Up to 1 MB. These throw std::invalid_argument.
std::string read_small_file(const std::filesystem::path& path);
// Without a byte-order mark or final line ends. An empty one is an error.
std::string read_secret_file(const std::filesystem::path& path);

// Replaces ${NAME} with an environment variable, ${file:PATH} with a file's text, and $${ with ${.
// A relative path starts at `directory`. Throws std::invalid_argument, which never quotes `text`.
std::string expand_references(std::string_view text, const std::filesystem::path& directory);

// The files that `expand_references` would read.
std::vector<std::filesystem::path> referenced_files(std::string_view text,
                                                    const std::filesystem::path& directory);

// Takes the same time wherever they differ.
bool same_secret(std::string_view given, std::string_view expected);

}  // namespace tidemark::auth
