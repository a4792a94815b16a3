#include "app/reloader.hpp"

#include <spdlog/spdlog.h>

#include "auth/encoding.hpp"
#include "auth/secrets.hpp"

namespace tidemark::app {
namespace {

// By content, which sees through Kubernetes' swap of a link further up the path.
std::string digest_of(const std::filesystem::path& path) try {
  return std::filesystem::is_regular_file(path) ? auth::sha256(auth::read_small_file(path)) : "";
} catch (const std::exception&) {
  return "";
}

// The token in hand may outlast an outage of its source.
void keep_tokens(const config::Config& running, config::Config& next) {
  for (collect::Options& cluster : next.clusters) {
    const auto old = std::ranges::find(running.clusters, cluster.entry, &collect::Options::entry);
    if (old != running.clusters.end() && old->properties == cluster.properties && old->login == cluster.login)
      cluster.security.sasl = old->security.sasl;
  }
}

}  // namespace

Reloader::Reloader(config::CommandLine command_line, config::Inputs inputs, config::Config config,
                   Apply apply)
    : command_line_(std::move(command_line)),
      inputs_(std::move(inputs)),
      running_(std::move(config)),
      apply_(std::move(apply)),
      tried_(digests()) {}

bool Reloader::request(const Done& done) {
  return worker_.try_post(1, [this, done] {
    std::string error;
    reload([&] { return config::gather(command_line_); }, error);
    has_request_failed_ = !error.empty();
    done(error);
  });
}

void Reloader::poll_files() {
  if (is_polling_.exchange(true)) return;
  worker_.try_post(0, [this] {
    follow_files();
    is_polling_ = false;
  });
}

void Reloader::follow_files() {
  const Digests seen = digests();
  // A certificate and its key are seldom written at one instant.
  const bool is_at_rest = seen == std::exchange(last_seen_, seen);
  // After a failure, what is missing may be a file that the settings in use do not name.
  if (!is_at_rest || (seen == tried_ && !have_files_failed_)) return;
  for (const auto& [path, digest] : seen) {
    if (tried_[path] == digest) continue;
    spdlog::info("{} has changed", path.string());
    last_error_.clear();
  }
  tried_ = seen;
  have_files_failed_ = !reload([&] { return inputs_; }, last_error_).empty();
}

std::string Reloader::reload(const std::function<config::Inputs()>& gather, std::string& last_error) try {
  const Digests before = digests();
  config::Inputs inputs = gather();
  config::Config next = config::build(inputs);
  config::check_reloadable(running_, next);
  for (const std::string& notice : next.notices) {
    if (std::ranges::count(running_.notices, notice) == 0) spdlog::warn("{}", notice);
  }
  keep_tokens(running_, next);
  inputs_ = std::move(inputs);
  running_ = next;
  // A file that changed while it was read is then read again.
  tried_ = digests();
  for (auto& [path, digest] : tried_) digest = before.contains(path) ? before.at(path) : digest;
  apply_(std::move(next));
  have_files_failed_ = false;
  spdlog::info("the settings were reloaded");
  return "";
} catch (const std::exception& error) {
  if (std::exchange(last_error, error.what()) != error.what())
    spdlog::error("the old settings stay in use: {}", error.what());
  return last_error;
}

Reloader::Digests Reloader::digests() const {
  Digests digests;
  for (const std::filesystem::path& path : running_.watched_files) digests[path] = digest_of(path);
  return digests;
}

}  // namespace tidemark::app
