#include "auth/secrets.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace tidemark::auth {
namespace {

constexpr std::size_t max_secret_file_bytes = std::size_t{1} << 20U;

std::string read_secret_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_secret_file_bytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    throw std::invalid_argument(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  if (!file.eof()) throw std::invalid_argument(fmt::format("{} is larger than 1 MB", path.string()));

  // Editors add these; no one means them as part of a secret.
  std::string_view secret(text.data(), static_cast<std::size_t>(file.gcount()));
  if (secret.starts_with("\xEF\xBB\xBF")) secret.remove_prefix(3);
  secret = secret.substr(0, secret.find_last_not_of("\r\n") + 1);
  if (secret.find('\0') != std::string_view::npos) {
    throw std::invalid_argument(fmt::format("{} is not UTF-8 text; save it as that", path.string()));
  }
  return std::string(secret);
}

std::string resolve(const std::string& reference, const std::filesystem::path& directory) {
  constexpr std::string_view file_prefix = "file:";
  if (reference.starts_with(file_prefix))
    return read_secret_file(directory / reference.substr(file_prefix.size()));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  const char* value = std::getenv(reference.c_str());
  if (value == nullptr)
    throw std::invalid_argument(fmt::format("the environment variable {} is not set", reference));
  return value;
}

}  // namespace

std::string expand_references(std::string_view text, const std::filesystem::path& directory) {
  std::string expanded;
  while (!text.empty()) {
    if (text.starts_with("$${")) {
      expanded += "${";
      text.remove_prefix(3);
    } else if (text.starts_with("${")) {
      const std::size_t close = text.find('}');
      if (close == std::string_view::npos)
        throw std::invalid_argument("${ is not closed; write $${ for the characters");
      expanded += resolve(std::string(text.substr(2, close - 2)), directory);
      text.remove_prefix(close + 1);
    } else {
      expanded += text.front();
      text.remove_prefix(1);
    }
  }
  return expanded;
}

bool same_secret(std::string_view given, std::string_view expected) {
  return given.size() == expected.size() && CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0;
}

}  // namespace tidemark::auth
