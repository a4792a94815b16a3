// For tests of the configuration.
#pragma once

#include <gmock/gmock.h>

#include "config/load.hpp"
#include "support/process.hpp"

namespace tidemark::test {

inline config::Config with(const Arguments& flags) {
  return config::load(config::parse_command_line(Arguments{"--kafka.server=k"} + flags));
}

inline std::string message_of(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const config::Error& error) {
    return error.what();
  }
  return "no error";
}

// Where a test has a secret, it is this.
inline testing::Matcher<std::string> says_without_hunter2(const std::string& words) {
  return testing::AllOf(testing::HasSubstr(words), testing::Not(testing::HasSubstr("hunter2")));
}

}  // namespace tidemark::test
