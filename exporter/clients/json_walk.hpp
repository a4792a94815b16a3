// Walks a JSON document without building it, so memory stays small and repeated keys are all seen.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace tidemark::clients {

// The keys that lead to a value. An array adds an empty one.
using JsonPath = std::span<const std::string>;
using JsonScalar = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string>;

struct JsonVisitor {
  std::function<void(JsonPath, JsonScalar)> scalar;
  // After the last value of each object and array.
  std::function<void(JsonPath)> close;
};

// Throws Malformed for invalid JSON, or more than 16 levels of nesting.
void walk_json(std::string_view document, const JsonVisitor& visitor);

}  // namespace tidemark::clients
