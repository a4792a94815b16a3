// The lines that `check` prints, and its steps.
#pragma once

#include "collect/sampler.hpp"

namespace tidemark::app {

class Checklist {
 public:
  static void pass(std::string_view step, std::string_view detail);
  // For what may be meant.
  static void note(std::string_view step, std::string_view detail, std::string_view command = "");
  void fail(std::string_view step, std::string_view detail, std::string_view command = "");

  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
};

// The `kafka-acls.sh` command that allows it, ready for a shell.
std::string grant_command(const collect::Options& cluster, const model::Permission& permission,
                          std::span<const std::string> hosts = {});

// Returns whether any bootstrap server gave metadata.
bool check_connections(const collect::Options& cluster, Checklist& list);
// Also tells of each other fault that collection met.
void check_rights(const collect::Options& cluster, collect::Sampler& sampler, Checklist& list);
void check_declared(const collect::Options& cluster, const model::Snapshot& snapshot, Checklist& list);

}  // namespace tidemark::app
