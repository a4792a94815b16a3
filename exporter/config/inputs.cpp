#include "config/inputs.hpp"

#include <fmt/core.h>

#include "auth/secrets.hpp"

namespace tidemark::config {

void interpret(const Input& input, const std::function<void(const Value&)>& use) {
  try {
    use({auth::expand_references(input.value.text, input.value.directory), input.value.directory});
  } catch (const std::invalid_argument& error) {
    throw Error(fmt::format("{}: {}", input.origin, error.what()));
  }
}

}  // namespace tidemark::config
