// Secrets: where they come from, and how they are compared.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tidemark::auth {

// Replaces ${NAME} with an environment variable, ${file:PATH} with a file's text, and $${ with ${.
// A relative path starts at `directory`. Throws std::invalid_argument, which never quotes `text`.
std::string expand_references(std::string_view text, const std::filesystem::path& directory);

// Takes the same time wherever they differ.
bool same_secret(std::string_view given, std::string_view expected);

}  // namespace tidemark::auth
