// Loads the settings again: all of them on request, and by itself when a certificate or a secret is replaced.
#pragma once

#include <atomic>

#include "app/worker.hpp"
#include "config/load.hpp"

namespace tidemark::app {

class Reloader {
 public:
  using Apply = std::function<void(config::Config)>;
  // Given the reason for a failure, or else nothing.
  using Done = std::function<void(const std::string& error)>;

  // `config` was built from `inputs`. `Apply` and `Done` are called on the reloader's thread.
  Reloader(config::CommandLine command_line, config::Inputs inputs, config::Config config, Apply apply);

  // Neither waits. False if too many reloads are waiting.
  bool request(const Done& done);
  // Call about once a second.
  void poll_files();

  // False while the configuration file, or a file that it names, is not the one in use.
  [[nodiscard]] bool has_succeeded() const { return !has_request_failed_ && !have_files_failed_; }

 private:
  using Digests = std::map<std::filesystem::path, std::string>;
  static constexpr std::size_t max_waiting = 8;

  // Returns its error, which it logs unless that is `last_error` again.
  std::string reload(const std::function<config::Inputs()>& gather, std::string& last_error);
  void follow_files();
  [[nodiscard]] Digests digests() const;

  config::CommandLine command_line_;
  // Kept, so that a new certificate does not bring in a half-edited configuration file.
  config::Inputs inputs_;
  config::Config running_;
  Apply apply_;
  Digests tried_;
  Digests last_seen_;
  std::string last_error_;
  std::atomic<bool> has_request_failed_ = false;
  std::atomic<bool> have_files_failed_ = false;
  std::atomic<bool> is_polling_ = false;
  Worker worker_{max_waiting};
};

}  // namespace tidemark::app
