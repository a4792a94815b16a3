// Each setting, defined once for its flag, its key, the help and the reference.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "config/config.hpp"

namespace tidemark::config {

struct Value {
  std::string text;
  // Where relative paths start.
  std::filesystem::path directory;
};

struct Setting {
  // As the flag spells it: `a.b-c` is the key `b_c` in the table `[a]`.
  std::string_view name;
  // Empty for a switch.
  std::string_view placeholder;
  // Empty for none.
  std::string_view default_value;
  std::string_view help;
  // Called for each value of a list. Throws std::invalid_argument.
  std::function<void(Config&, const Value&)> apply;
  bool is_list = false;

  // `a.b_c`.
  [[nodiscard]] std::string key() const;
  // An entry of [[clusters]] may have it. Those for connecting it does not take from the top level.
  [[nodiscard]] bool is_for_one_cluster() const;
  [[nodiscard]] bool is_for_connecting() const {
    return name.starts_with("kafka.") && name != "kafka.labels";
  }
};

std::span<const Setting> settings();

}  // namespace tidemark::config
