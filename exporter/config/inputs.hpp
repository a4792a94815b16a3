// Settings as they were given, by flags or by the file, before any is interpreted.
#pragma once

#include <map>

#include "config/settings.hpp"

namespace tidemark::config {

struct Input {
  Value value;
  // For messages: the flag, or the file, line and key.
  std::string origin;
};

struct Inputs {
  // By Setting::name.
  std::map<std::string_view, std::vector<Input>> settings;
  // By canonical name.
  std::map<std::string, Input> properties;
  std::vector<Input> group_names;
};

}  // namespace tidemark::config
