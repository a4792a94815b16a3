#include "collect/filter.hpp"

#include <re2/re2.h>

#include <stdexcept>

namespace tidemark::collect {

Pattern::Pattern(const std::string& pattern) {
  if (pattern.empty()) return;
  regex_ = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!regex_->ok()) throw std::invalid_argument("not an RE2 regular expression: " + regex_->error());
}

bool Pattern::is_found_in(std::string_view name) const {
  return regex_ && RE2::PartialMatch({name.data(), name.size()}, *regex_);
}

}  // namespace tidemark::collect
