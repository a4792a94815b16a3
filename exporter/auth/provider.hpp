// Keeps a token or a Kerberos ticket fresh, for every connection of both Kafka stacks.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace tidemark::auth {

using WallClock = std::chrono::system_clock;

struct Credential {
  // Empty for a ticket, which lives in Kerberos's own cache.
  std::string token;
  WallClock::time_point expires_at;
};

// It may block, for a bounded time. What it throws names the cause and the cure, reads the same each time,
// and holds no secret.
using FetchCredential = std::function<Credential()>;

// Thread-safe. It must be owned by a shared_ptr, and fetches nothing until it is asked.
class CredentialProvider : public std::enable_shared_from_this<CredentialProvider> {
 public:
  explicit CredentialProvider(FetchCredential fetch,
                              std::function<WallClock::time_point()> now = WallClock::now)
      : fetch_(std::move(fetch)), now_(std::move(now)) {}

  // After half of a credential's life the next is fetched in the background, so this waits only while there
  // is none that will last. Throws std::runtime_error if there is none at all.
  Credential get();

  // A broker has refused it, so the next `get` fetches another.
  void doubt();

 private:
  void fetch();

  FetchCredential fetch_;
  std::function<WallClock::time_point()> now_;
  std::mutex mutex_;
  std::condition_variable fetched_;
  std::optional<Credential> current_;
  WallClock::time_point fetched_at_;
  std::string failure_;
  std::optional<WallClock::time_point> tried_at_;
  bool is_doubted_ = false;
  bool is_fetching_ = false;
};

}  // namespace tidemark::auth
