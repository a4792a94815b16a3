#include "config/entries.hpp"

#include <fmt/core.h>

#include "config/values.hpp"

namespace tidemark::config {

void read_fields(const Entry& entry, const Readers& readers) {
  std::vector<std::string> keys;
  for (const auto& [key, reader] : readers) keys.push_back(key);
  for (const auto& [key, input] : entry.fields) {
    const auto reader = readers.find(key);
    if (reader == readers.end())
      throw Error(fmt::format("{}: unknown key; did you mean {}?", input.origin, nearest(key, keys)));
    interpret(input, [&](const Value& value) { reader->second(value.text); });
  }
}

}  // namespace tidemark::config
