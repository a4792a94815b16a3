// Reads the command line.
#pragma once

#include "config/kafka_exporter.hpp"

namespace tidemark::config {

struct CommandLine {
  enum class Action : std::uint8_t { serve, apply_topics, check_config, show_help, show_version };

  Action action = Action::serve;
  std::string help;
  bool is_confirmed = false;
  std::filesystem::path config_file;
  Inputs inputs;
  InheritedValues inherited;
};

// Without the program's name. Throws Error.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

}  // namespace tidemark::config
