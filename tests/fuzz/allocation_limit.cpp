#include "fuzz/allocation_limit.hpp"

#include <cstdint>

#include "fuzz/target.hpp"

namespace tidemark::fuzz {
namespace {

thread_local std::size_t largest_allocation = SIZE_MAX;

}  // namespace

AllocationLimit::AllocationLimit(std::size_t bytes) { largest_allocation = bytes; }

AllocationLimit::~AllocationLimit() { largest_allocation = SIZE_MAX; }

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): AddressSanitizer names it.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*address*/, std::size_t bytes) {
  if (bytes <= largest_allocation) return;
  // The report allocates too.
  largest_allocation = SIZE_MAX;
  require(false, "an allocation is in proportion to the input");
}

}  // namespace tidemark::fuzz
