// Reads the command line.
#pragma once

#include "config/kafka_exporter.hpp"

namespace tidemark::config {

struct LagOptions {
  std::optional<std::string> group;
  // Kafka's default time between commits, so that each partition has one in it.
  model::Duration sample = std::chrono::seconds(5);
  bool watches = false;
  bool as_json = false;
  bool is_gate = false;
  // In place of every group's own, if it has a limit.
  model::GroupPolicy tolerance;

  [[nodiscard]] bool has_tolerance() const { return tolerance.max_lag || tolerance.max_lag_time; }
};

struct CommandLine {
  enum class Action : std::uint8_t { serve, check, lag, apply_topics, check_config, show_help, show_version };

  Action action = Action::serve;
  std::string help;
  bool is_confirmed = false;
  std::filesystem::path config_file;
  Inputs inputs;
  InheritedValues inherited;
  LagOptions lag;
};

// Without the program's name. Throws Error.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

}  // namespace tidemark::config
