// HTTP basic authentication against bcrypt hashes.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace tidemark::auth {

bool is_bcrypt_hash(const std::string& text);

// Thread-safe. `credentials` is what follows "Basic " in the header.
class Passwords {
 public:
  // By user. There must be at least one.
  explicit Passwords(std::map<std::string, std::string> hashes) : hashes_(std::move(hashes)) {}

  // Slow by design, also for a user that does not exist.
  bool check(std::string_view credentials);
  // Quick.
  [[nodiscard]] bool has_accepted(std::string_view credentials) const;

 private:
  std::map<std::string, std::string> hashes_;
  mutable std::mutex mutex_;
  // Digests.
  std::set<std::string> accepted_;
};

}  // namespace tidemark::auth
