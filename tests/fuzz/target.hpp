// What the fuzzer can be aimed at.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark::fuzz {

struct Target {
  std::string name;
  // May throw its reader's Malformed, and nothing else.
  std::function<void(std::string_view)> run;
  // None is malformed, or it would reach little of the reader.
  std::vector<std::string> seeds;
  // What one allocation may take, however short the input.
  std::size_t spare_bytes = 4096;
};

std::vector<Target> reply_targets();
std::vector<Target> client_targets();
Target cycle_target();

// Ends the run as a crash does, so that libFuzzer keeps the input.
void require(bool holds, const char* what);

}  // namespace tidemark::fuzz
