#include "config/inputs.hpp"

#include <fmt/core.h>

#include "auth/secrets.hpp"

namespace tidemark::config {

void interpret(const Input& input, const std::function<void(const Value&)>& use) {
  try {
    const auto& [text, directory] = input.value;
    use({input.is_literal ? text : auth::expand_references(text, directory), directory});
  } catch (const std::invalid_argument& error) {
    throw Error(fmt::format("{}: {}", input.origin, error.what()));
  }
}

void interpret(const Input& input, Config& config, const std::function<void(const Value&)>& use) {
  interpret(input, use);
  if (input.is_literal) return;
  for (const auto& file : auth::referenced_files(input.value.text, input.value.directory))
    config.watched_files.insert(file);
}

}  // namespace tidemark::config
