// Holds the readers to their rule: no length on the wire sizes an allocation beyond the bytes that arrived.
#pragma once

#include <cstddef>

namespace tidemark::fuzz {

// While it lives, a larger allocation on this thread ends the run.
class AllocationLimit {
 public:
  explicit AllocationLimit(std::size_t bytes);
  ~AllocationLimit();
  AllocationLimit(const AllocationLimit&) = delete;
  AllocationLimit& operator=(const AllocationLimit&) = delete;
};

}  // namespace tidemark::fuzz
