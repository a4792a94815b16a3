// libFuzzer's entry points. FUZZ_TARGET names the target to run. FUZZ_SEEDS instead names a directory, to
// which every target's seeds are written.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "clients/report.hpp"
#include "fuzz/allocation_limit.hpp"
#include "fuzz/target.hpp"
#include "wire/codec.hpp"

namespace tidemark::fuzz {
namespace {

// An element of four bytes can become a struct of 200, in a vector that doubles.
constexpr std::size_t most_bytes_per_input_byte = 128;

Target chosen;

std::vector<Target> all_targets() {
  std::vector<Target> targets = reply_targets();
  std::ranges::move(client_targets(), std::back_inserter(targets));
  targets.push_back(cycle_target());
  return targets;
}

bool is_accepted(const Target& target, std::string_view input) try {
  const AllocationLimit limit((most_bytes_per_input_byte * input.size()) + target.spare_bytes);
  target.run(input);
  return true;
} catch (const wire::Malformed&) {
  return false;
} catch (const clients::Malformed&) {
  return false;
}

void write_seeds(const Target& target, const std::filesystem::path& directory) {
  std::filesystem::create_directories(directory);
  for (std::size_t i = 0; i < target.seeds.size(); ++i) {
    const std::filesystem::path file = directory / std::to_string(i);
    require((std::ofstream(file) << target.seeds[i] << std::flush).good(), "a seed can be written");
    require(is_accepted(target, target.seeds[i]), fmt::format("{} is well-formed", file.string()).c_str());
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): libFuzzer has started no thread yet.
void start() {
  const std::vector<Target> targets = all_targets();
  if (const char* directory = std::getenv("FUZZ_SEEDS")) {
    for (const Target& target : targets) write_seeds(target, std::filesystem::path(directory) / target.name);
    std::exit(EXIT_SUCCESS);
  }
  const char* name = std::getenv("FUZZ_TARGET");
  const auto found = std::ranges::find(targets, name != nullptr ? name : "", &Target::name);
  if (found == targets.end()) {
    fmt::print(stderr, "set FUZZ_TARGET to one of:\n");
    for (const Target& target : targets) fmt::print(stderr, "  {}\n", target.name);
    std::exit(EXIT_FAILURE);
  }
  chosen = *found;
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

void require(bool holds, const char* what) {
  if (holds) return;
  fmt::print(stderr, "this does not hold: {}\n", what);
  std::abort();
}

}  // namespace tidemark::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  tidemark::fuzz::start();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::ignore = tidemark::fuzz::is_accepted(tidemark::fuzz::chosen, {data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
