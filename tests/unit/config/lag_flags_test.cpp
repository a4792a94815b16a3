#include <gtest/gtest.h>

#include "config/flags.hpp"

namespace tidemark::config {
namespace {

TEST(LagFlags, ALimitMakesAGateAndTheDaemonsFlagsStillApply) {
  const CommandLine line =
      parse_command_line({"lag", "--group", "billing", "--group.filter=b", "--max-lag=0"});
  EXPECT_EQ(line.action, CommandLine::Action::lag);
  EXPECT_EQ(line.lag.group, "billing");
  EXPECT_TRUE(line.lag.is_gate);
  EXPECT_TRUE(line.inputs.settings.contains("group.filter"));
}

TEST(LagFlags, AMistakeNamesItsFlag) {
  const std::vector<std::vector<std::string>> mistakes = {
      {"check", "--json"},          {"--group=billing"},
      {"lag", "--group="},          {"lag", "--sample=5"},
      {"lag", "--max-lag=-1"},      {"lag", "--max-lag-time=soon"},
      {"lag", "--gate", "--watch"}, {"lag", "--watch", "--sample=0s"}};
  for (const auto& arguments : mistakes) {
    try {
      parse_command_line(arguments);
      ADD_FAILURE() << arguments.back();
    } catch (const Error& error) {
      EXPECT_TRUE(std::string(error.what())
                      .starts_with(arguments.back().substr(0, arguments.back().find('=')) + ": "))
          << error.what();
    }
  }
}

}  // namespace
}  // namespace tidemark::config
