// The flags and environment of danielqsj/kafka_exporter, and what each means here. Those that are spelt as
// our own settings are not among them.
#pragma once

#include <span>

#include "config/inputs.hpp"

namespace tidemark::config {

struct InheritedFlag {
  std::string_view name;
  // Empty for a switch.
  std::string_view placeholder;
  // Empty if it has no meaning here.
  std::string_view help;
};

std::span<const InheritedFlag> inherited_flags();

// By the flag's name.
using InheritedValues = std::map<std::string_view, std::string>;

// Adds what `inputs` does not have already. Throws Error.
void translate(const InheritedValues& values, Inputs& inputs);

}  // namespace tidemark::config
