#include "auth/provider.hpp"

#include <stdexcept>
#include <thread>

namespace tidemark::auth {
namespace {

// Every connection asks, and a server that is in trouble should not hear from each.
constexpr auto least_pause = std::chrono::seconds(1);
constexpr auto pause_after_failure = std::chrono::seconds(3);

}  // namespace

Credential CredentialProvider::get() {
  std::unique_lock lock(mutex_);
  const WallClock::time_point now = now_();
  const auto has_less_left_than = [&](int divisor) {
    return !current_ || is_doubted_ ||
           current_->expires_at - now < (current_->expires_at - fetched_at_) / divisor;
  };
  const auto pause = failure_.empty() ? least_pause : pause_after_failure;
  // The clock may have been set back.
  const bool has_paused = !tried_at_ || now < *tried_at_ || now - *tried_at_ >= pause;
  if (has_less_left_than(2) && has_paused && !is_fetching_) {
    std::thread([self = shared_from_this()] { self->fetch(); }).detach();
    is_fetching_ = true;
  }
  if (has_less_left_than(10)) fetched_.wait(lock, [&] { return !is_fetching_; });
  if (current_ && now_() < current_->expires_at) return *current_;
  throw std::runtime_error(failure_.empty() ? "the credential has expired; have it last longer" : failure_);
}

void CredentialProvider::doubt() {
  const std::scoped_lock lock(mutex_);
  is_doubted_ = true;
}

void CredentialProvider::fetch() {
  std::optional<Credential> fresh;
  std::string failure;
  try {
    fresh = fetch_();
    if (fresh->expires_at <= now_())
      failure = "the newest token has expired; renew it at its source, or check this machine's clock";
  } catch (const std::exception& error) {
    failure = error.what();
  }
  const std::scoped_lock lock(mutex_);
  tried_at_ = now_();
  if (failure.empty()) {
    current_ = std::move(fresh);
    fetched_at_ = now_();
    is_doubted_ = false;
  }
  failure_ = std::move(failure);
  is_fetching_ = false;
  fetched_.notify_all();
}

}  // namespace tidemark::auth
