#include "auth/secrets.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <re2/re2.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <system_error>

namespace tidemark::auth {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 20U;
constexpr std::string_view file_prefix = "file:";

// NOLINTNEXTLINE(concurrency-mt-unsafe): the environment is set only before any thread starts.
const char* variable(const char* name) { return std::getenv(name); }

std::string substitute(std::string_view text, const std::function<std::string(const std::string&)>& resolve) {
  std::string expanded;
  while (!text.empty()) {
    if (text.starts_with("$${")) {
      expanded += "${";
      text.remove_prefix(3);
    } else if (text.starts_with("${")) {
      const std::size_t close = text.find('}');
      if (close == std::string_view::npos)
        throw std::invalid_argument("${ is not closed; write $${ for the characters");
      expanded += resolve(std::string(text.substr(2, close - 2)));
      text.remove_prefix(close + 1);
    } else {
      expanded += text.front();
      text.remove_prefix(1);
    }
  }
  return expanded;
}

}  // namespace

std::string environment(const char* name) { return variable(name) != nullptr ? variable(name) : ""; }

std::string read_small_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (char letter = 0; bytes.size() <= max_file_bytes && file.get(letter);) bytes += letter;
  if (!file.is_open() || file.bad()) {
    throw std::invalid_argument(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  if (bytes.size() > max_file_bytes)
    throw std::invalid_argument(fmt::format("{} is larger than 1 MB", path.string()));
  return bytes;
}

std::string read_secret_file(const std::filesystem::path& path) {
  const std::string text = read_small_file(path);
  // Editors add these; no one means them as part of a secret.
  std::string_view secret = text;
  if (secret.starts_with("\xEF\xBB\xBF")) secret.remove_prefix(3);
  secret = secret.substr(0, secret.find_last_not_of("\r\n") + 1);
  if (secret.find('\0') != std::string_view::npos) {
    throw std::invalid_argument(fmt::format("{} is not UTF-8 text; save it as that", path.string()));
  }
  // Most likely it is being written, and no secret at all could switch a check off.
  if (secret.empty()) throw std::invalid_argument(fmt::format("{} is empty", path.string()));
  return std::string(secret);
}

std::string expand_references(std::string_view text, const std::filesystem::path& directory) {
  return substitute(text, [&](const std::string& reference) -> std::string {
    if (reference.starts_with(file_prefix))
      return read_secret_file(directory / reference.substr(file_prefix.size()));
    if (const char* value = variable(reference.c_str())) return value;
    // Anything else is more likely a piece of a password.
    const bool is_a_name = text == "${" + reference + "}" || RE2::FullMatch(reference, "[A-Z]+(_[A-Z0-9]+)*");
    throw std::invalid_argument(
        is_a_name ? fmt::format("the environment variable {} is not set", reference)
                  : "a ${…} in it names no environment variable; write $${ for the characters");
  });
}

std::vector<std::filesystem::path> referenced_files(std::string_view text,
                                                    const std::filesystem::path& directory) {
  std::vector<std::filesystem::path> files;
  substitute(text, [&](const std::string& reference) {
    if (reference.starts_with(file_prefix)) files.push_back(directory / reference.substr(file_prefix.size()));
    return "";
  });
  return files;
}

bool same_secret(std::string_view given, std::string_view expected) {
  return given.size() == expected.size() && CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0;
}

}  // namespace tidemark::auth
