#include "auth/encoding.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <algorithm>
#include <memory>
#include <span>

namespace tidemark::auth {
namespace {

const unsigned char* in(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* out(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

}  // namespace

std::string to_base64url(std::string_view bytes) {
  std::string text((bytes.size() / 3 * 4) + 5, '\0');
  text.resize(
      static_cast<std::size_t>(EVP_EncodeBlock(out(text), in(bytes), static_cast<int>(bytes.size()))));
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string padded(text.substr(0, text.find_last_not_of('=') + 1));
  const std::size_t size = padded.size() * 3 / 4;
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  std::string bytes(padded.size(), '\0');
  if (EVP_DecodeBlock(out(bytes), in(padded), static_cast<int>(padded.size())) < 0) return std::nullopt;
  return bytes.substr(0, size);
}

std::string to_hex(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::span(in(bytes), bytes.size()), ""));
}

std::string percent_encoded(std::string_view text) {
  const std::string terminated(text);
  const std::unique_ptr<char, decltype(&curl_free)> encoded(curl_easy_escape(nullptr, terminated.c_str(), 0),
                                                            curl_free);
  return encoded.get();
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(in(bytes), bytes.size(), out(digest));
  return digest;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  HMAC(EVP_sha256(), in(key), static_cast<int>(key.size()), in(bytes), bytes.size(), out(digest), nullptr);
  return digest;
}

}  // namespace tidemark::auth
