// `tidemark lag`, on real Kafka.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using testing::ContainsRegex;

class LagCommand : public testing::Test {
 protected:
  [[nodiscard]] Arguments command(const Arguments& flags) const {
    return Arguments{exporter_binary(), "lag", kafka().server_flag(), "--group.filter=" + stem} + flags;
  }
  [[nodiscard]] Finished lag(const Arguments& flags) const { return run(command(flags)); }

  std::string stem = unique_name("command");
  std::string topic = create_topic(2);
  TempDir dir;
};

TEST_F(LagCommand, PrintsTheWorstFirstWithColourOnlyOnATerminalAndNoControlCharacterOfAName) {
  produce(topic, 0, 1500);
  commit({stem + "-a"}, topic, {{0, 1500}});
  commit({stem + "-z\x1b]0;title\a\r\n"}, topic, {{0, 0}});
  const auto on_terminal = [&](const std::string& setting) {
    return must_run({"TERM=xterm", setting, "script", "-qec",
                     fmt::format("'{}'", fmt::join(command({"--sample=0s"}), "' '")), "/dev/null"});
  };

  const Finished piped = lag({"--sample=200ms"});

  EXPECT_EQ(piped.status, 0);
  EXPECT_THAT(
      piped.output,
      testing::MatchesRegex(
          "GROUP +STANDING +LAG +WAITED +IN/S +READ/S +CATCH-UP +TOLERANCE +STATE +MEMBERS +LIKELY CAUSE\n" +
          stem +
          R"(-z\\x1b]0;title\\x07\\x0d\\x0a +behind +1,500 +[0-9.]+ s +0 +0 +never +- +Empty +0 +no members)"
          "\n" +
          stem + "-a +ok +0 +0 s +0 +0 +0 s +- +Empty +0 +-\n"));
  const std::string coloured = on_terminal("NO_COLOR=");
  EXPECT_THAT(coloured, HasSubstr("\x1b[33mbehind\x1b[0m"));
  EXPECT_THAT(coloured, Not(HasSubstr("\x1b]")));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), Not(HasSubstr("\x1b")));
}

TEST_F(LagCommand, ShowsAGroupsRatesPartitionsAndOwnersAndPassesAHealthyOneThatCommitsSeldom) {
  const Producer producer(topic, 50);
  const Process consumer({"kcat", "-b", kafka().address(), "-G", stem, "-X", "client.id=reader", "-X",
                          "auto.offset.reset=earliest", "-q", topic});
  await("a commit", [&] { return lag({"--group", stem, "--sample=0s", "--max-lag=100000"}).status == 0; });

  const std::string text = lag({"--group", stem, "--sample=0s"}).output;
  // Its lag saws between 0 and 5 s.
  const Finished gate = lag({"--group", stem, "--json", "--max-lag-time=2s"});

  EXPECT_THAT(text, ContainsRegex(topic + " +0 +[0-9]+ .* reader +127.0.0.1\n" + topic +
                                  " +1 +- .* reader +127.0.0.1\n"));
  ASSERT_EQ(gate.status, 0) << gate.output;
  const auto group = nlohmann::json::parse(gate.output)["groups"].at(0);
  EXPECT_NEAR(group["produced_per_second"].get<double>(), 50, 10);
  EXPECT_GT(group["consumed_per_second"].get<double>(), 30);
  EXPECT_EQ(group["topics"][0]["partitions"][0]["client_id"], "reader");
}

TEST_F(LagCommand, AsAGateTellsPastToleranceFromWhatItCannotJudge) {
  produce(topic, 0, 10);
  commit({stem, stem + "-muted"}, topic, {{0, 0}});
  const std::string elsewhere = group_at(topic, {{1, 0}});
  const auto declaring = [&](const std::string& entry) {
    return "--config.file=" + dir.write(unique_name("file"), "[[groups]]\n" + entry);
  };
  const std::vector<std::tuple<Arguments, int, std::string>> cases = {
      {{"--max-lag=10"}, 0, " ok "},
      {{"--max-lag=9"}, 3, "\" is past its tolerance"},
      {{"--max-lag-time=1ms", "--sample=2s"}, 3, "\" is past its tolerance"},
      {{"--gate", declaring("match = '.*'\nmax_lag = 9")}, 3, "\" is past its tolerance"},
      {{"--max-lag=9", declaring("match = '.*'\nalert = false")}, 1, "there is nothing to judge"},
      {{"--gate"}, 1, "there is nothing to judge"},
      {{"--max-lag=10", declaring("name = '" + stem + "-typo'")}, 1, "cannot be judged: it has no commits"},
      {{"--max-lag=9", "--group=" + stem, "--topic.exclude=."}, 3, "\" is past its tolerance"},
      {{"--max-lag=10", "--group=" + elsewhere}, 1, "a partition has records and no usable commit"},
      {{"--max-lag=10", "--group.max-groups=1"}, 1, "not every group could be read"},
      {{"--max-lag=10", "--group=" + stem + "-typo"}, 1, "-typo\" does not exist"}};
  for (const auto& [flags, status, message] : cases) {
    const Finished finished =
        lag(flags.back().starts_with("--sample") ? flags : flags + Arguments{"--sample=0s"});
    EXPECT_EQ(finished.status, status) << flags.back() << '\n' << finished.output;
    EXPECT_THAT(finished.output, HasSubstr(message));
  }
  const Finished unreachable = run({exporter_binary(), "lag", "--kafka.server=" + loopback(free_port())});
  EXPECT_EQ(unreachable.status, 1);
  EXPECT_THAT(unreachable.output, HasSubstr("cannot connect"));
}

TEST_F(LagCommand, WatchesWithADocumentToALine) {
  commit({stem}, topic, {{0, 0}});
  const Process watch(command({"--watch", "--json", "--sample=1s"}));
  await("a first line", [&] { return watch.output().find(R"("lag_records":0)") != std::string::npos; });

  produce(topic, 0, 7);

  await("a later line", [&] { return watch.output().find(R"("lag_records":7)") != std::string::npos; });
  EXPECT_TRUE(nlohmann::json::accept(watch.output().substr(0, watch.output().find('\n'))));
}

}  // namespace
}  // namespace tidemark::test
