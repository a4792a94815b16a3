// `tidemark check`, on real Kafka.
#include <fmt/core.h>
#include <re2/re2.h>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

class CheckCommand : public testing::Test {
 protected:
  static Finished check(const Arguments& flags) {
    return run(
        Arguments{with_current_librdkafka(), exporter_binary(), "check", "--web.listen-address=127.0.0.1:0"} +
        flags);
  }

  static Arguments captures(const std::string& text, const RE2& pattern) {
    Arguments found;
    re2::StringPiece rest(text);
    for (std::string one; RE2::FindAndConsume(&rest, pattern, &one);) found.push_back(one);
    return found;
  }

  TempDir dir;
};

TEST_F(CheckCommand, PassesASoundSetUpAndForetellsItsSeries) {
  const std::string topic = create_topic(3);
  const std::string group = group_at(topic, {{0, 0}, {1, 0}});
  const Arguments flags =
      kafka().login_flags("monitor") +
      Arguments{"--topic.filter=" + topic, "--group.filter=" + group,
                "--config.file=" +
                    dir.write("t.toml",
                              fmt::format("[[topics]]\nname = '{}'\npartitions = 3\n[[groups]]\nname = '{}'",
                                          topic, group))};

  const Finished finished = check(flags);

  EXPECT_EQ(finished.status, 0) << finished.output;
  EXPECT_THAT(captures(finished.output, "(?m)^ok +(\\w+(?: \\S+)?)  "),
              testing::ElementsAre("configuration", "listener", "name look-up", "TCP", "TLS", "login",
                                   "broker 1", "broker 2", "broker 3", "right", "right", "right", "right",
                                   "collection", "filters", "declared", "declared"));
  EXPECT_THAT(finished.output, Not(HasSubstr(password)));
  Exporter exporter(flags + Arguments{"--collect.slow-interval=30s"}, {with_current_librdkafka()});
  exporter.wait_for("kafka_topic_retention_seconds", {}, 604'800);
  const auto scraped = static_cast<double>(exporter.after_cycles(2).all().size());
  EXPECT_NEAR(std::stod(captures(finished.output, "Expect about (\\d+) series.\n$").at(0)), scraped, 2);
}

TEST_F(CheckCommand, NamesTheStepAtWhichEachFirstSetUpFails) {
  const Arguments login = kafka().login_flags("monitor");
  const std::vector<std::tuple<Arguments, std::string, std::string>> cases = {
      {{"--collect.interval=soon"}, "configuration", "--collect.interval: "},
      {{"--web.listen-address=no..name:1", "--kafka.server=" + loopback(free_port())},
       "listener",
       "choose an address"},
      // No resolver is asked for a name with an empty label.
      {{"--kafka.server=no..name:9092"}, "name look-up", "check kafka.server"},
      {{"--kafka.server=" + loopback(free_port())}, "TCP", "Connection refused"},
      {{kafka().server_flag(Listener::ssl), "-X", "security.protocol=SSL"}, "TLS", "ssl.ca.location"},
      {{kafka().server_flag(Listener::ssl)}, "protocol", "set security.protocol to SSL or SASL_SSL"},
      {{kafka().server_flag(Listener::sasl_plaintext)}, "protocol", "if this listener needs a login"},
      {login + Arguments{"-X", "sasl.password=wrong"}, "login", "sasl.password"},
      {{kafka().server_flag(Listener::detour), "--collect.timeout=1s", "--topic.filter=^$"},
       "broker 1",
       "advertised.listeners"}};
  for (const auto& [flags, step, cure] : cases) {
    const Finished finished = check(flags);
    EXPECT_EQ(finished.status, step == "configuration" ? 2 : 1) << finished.output;
    EXPECT_THAT(captures(finished.output, "(?m)^(FAIL .*)").at(0),
                testing::AllOf(testing::StartsWith("FAIL  " + step + "  "), HasSubstr(cure)));
  }
}

TEST_F(CheckCommand, PrintsCommandsThatMendEveryRightAndChangesNothingItself) {
  const std::string user = unique_name("newcomer");
  must_run(kafka().tool("ConfigCommand") + Arguments{"--alter", "--user", user, "--add-config",
                                                     fmt::format("SCRAM-SHA-512=[password={}]", password)});
  const std::string topic = create_topic();
  const std::string probe = unique_name("probe");
  const std::string declared = fmt::format(R"([[acls]]
principal = "User:it's {}"
operation = ["Read"]
resource_type = "group"
resource = "shop-"
pattern_type = "prefixed")",
                                           user);
  const Arguments flags =
      kafka().login_flags(user) +
      Arguments{"--topic.filter=" + topic, "--group.filter=" + user,
                "--probe.enabled",         "--probe.create-topic",
                "--probe.topic=" + probe,  "--config.file=" + dir.write("t.toml", declared)};
  await("the user", [&] { return check(flags).output.find("FAIL  login") == std::string::npos; });

  // The declared right can be read only once the exporter has its own.
  for (const std::size_t missing : {8U, 1U}) {
    Finished finished;
    Arguments grants;
    ASSERT_TRUE(eventually(
        [&] {
          finished = check(flags);
          grants = captures(finished.output, "(?m)^ +kafka-acls.sh --bootstrap-server \\S+ (.*)");
          return grants.size() == missing;
        },
        std::chrono::seconds(20)))
        << finished.output;
    EXPECT_EQ(finished.status, 1);
    std::string script;
    for (const std::string& grant : grants) script += "\"$@\" " + grant + " &\n";
    must_run(Arguments{"sh", "-c", script + "wait", "sh"} + kafka().tool("AclCommand"));
  }

  EXPECT_TRUE(eventually([&] { return check(flags).status == 0; }, std::chrono::seconds(20)))
      << check(flags).output;
  EXPECT_THAT(must_run({"kcat", "-L", "-b", kafka().address()}), Not(HasSubstr(probe)));
}

TEST_F(CheckCommand, NamesWhatDiffersFromTheDeclaredStateAndRightsThatCoverOnlyAPart) {
  const std::string topic = create_topic(2);
  const std::string permitted = unique_name("permitted");
  commit({permitted}, topic, {{0, 0}});
  const std::string declared = fmt::format(
      "[[topics]]\nname = '{0}'\npartitions = 3\n[[topics]]\nname = '{0}-absent'\n[[groups]]\nname = "
      "'{1}-absent'",
      topic, permitted);

  const Finished finished = check(kafka().login_flags("limited") +
                                  Arguments{"--topic.filter=" + topic, "--metrics.include=drift|missing",
                                            "--config.file=" + dir.write("t.toml", declared)});

  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(captures(finished.output, "(?m)^(?:FAIL|note) +\\w+ +(.*)"),
              testing::ElementsAre(HasSubstr("Describe covers only some groups"),
                                   HasSubstr("partitions is 2, and declared as 3"),
                                   HasSubstr("-absent\" does not exist; tidemark topics apply"),
                                   HasSubstr("-absent\" does not exist; start")));
}

}  // namespace
}  // namespace tidemark::test
