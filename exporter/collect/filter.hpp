// Chooses names by two unanchored RE2 patterns. Exclusion wins.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace tidemark::collect {

class Pattern {
 public:
  // Throws std::invalid_argument. The empty pattern is "not set".
  explicit Pattern(const std::string& pattern = {});

  [[nodiscard]] bool is_set() const { return regex_ != nullptr; }
  [[nodiscard]] bool is_found_in(std::string_view name) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

struct Filter {
  Pattern include{};
  Pattern exclude{};

  bool operator()(std::string_view name) const {
    return (!include.is_set() || include.is_found_in(name)) && !exclude.is_found_in(name);
  }
};

}  // namespace tidemark::collect
