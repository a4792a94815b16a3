#include "auth/passwords.hpp"

#include <crypt.h>
#include <re2/re2.h>

#include <memory>

#include "auth/encoding.hpp"
#include "auth/secrets.hpp"

namespace tidemark::auth {
namespace {

// bcrypt reads 72 bytes of a password, so there is no end of credentials that it accepts.
constexpr std::size_t most_remembered = 1000;

}  // namespace

bool is_bcrypt_hash(const std::string& text) {
  return RE2::FullMatch(text, R"(\$2[aby]\$(0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53})");
}

bool Passwords::check(std::string_view credentials) {
  const std::string pair = from_base64(credentials).value_or("");
  const std::size_t colon = pair.find(':');
  if (colon == std::string::npos || pair.find('\0') != std::string::npos) return false;
  const auto user = hashes_.find(pair.substr(0, colon));
  const std::string& hash = (user != hashes_.end() ? user : hashes_.begin())->second;
  const auto scratch = std::make_unique<crypt_data>();
  const char* hashed =
      crypt_rn(pair.substr(colon + 1).c_str(), hash.c_str(), scratch.get(), sizeof(crypt_data));
  if (hashed == nullptr || !same_secret(hashed, hash) || user == hashes_.end()) return false;

  const std::scoped_lock lock(mutex_);
  if (accepted_.size() == most_remembered) accepted_.clear();
  accepted_.insert(sha256(credentials));
  return true;
}

bool Passwords::has_accepted(std::string_view credentials) const {
  const std::scoped_lock lock(mutex_);
  return accepted_.contains(sha256(credentials));
}

}  // namespace tidemark::auth
