// The entries of [[topics]] and [[acls]], and the command that applies them.
#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Config from(const std::string& text, const test::Arguments& flags = {}) {
  using test::operator+;
  test::TempDir dir;
  return test::with(flags + test::Arguments{"--config.file=" + dir.write("t.toml", text)});
}

TEST(Declared, ATopicsSettingsMayBeQuotedDottedOrInATableOfTheirOwn) {
  for (const char* settings :
       {"config = { 'min.insync.replicas' = 2, 'cleanup.policy' = 'compact,delete' }",
        "config = { min.insync.replicas = '2', Cleanup.Policy = ['compact', 'delete'] }",
        "[topics.config]\nmin.insync.replicas = 2\n'cleanup.policy' = 'compact,delete'"}) {
    const model::DeclaredTopic topic =
        from(std::string("[[topics]]\nname = 'a'\npartitions = 3\n") + settings)
            .cluster.policies.topics.at("a");
    EXPECT_EQ(topic.partitions, 3);
    EXPECT_EQ(topic.replication_factor, std::nullopt);
    EXPECT_THAT(topic.config,
                ElementsAre(Pair("cleanup.policy", "compact,delete"), Pair("min.insync.replicas", "2")));
  }
}

TEST(Declared, OnlyDeclaredSettingsMakeDriftAskForSettings) {
  const test::Arguments drift_alone{"--metrics.include=kafka_topic_drift"};
  EXPECT_FALSE(from("[[topics]]\nname = 'a'", drift_alone).cluster.needs.has(model::Need::settings));
  EXPECT_TRUE(
      from("[[topics]]\nname = 'a'\nconfig.a = 1", drift_alone).cluster.needs.has(model::Need::settings));
}

TEST(Declared, AnAclGivesARightForEachOperationInAnyOfKafkasSpellings) {
  const auto rights = from(R"([[acls]]
principal = "User:CN=a,O=b"
operation = ["describe", "IDEMPOTENT_WRITE"]
resource_type = "Cluster"
host = ["10.0.0.1", "::1"])")
                          .cluster.policies.rights;
  ASSERT_EQ(rights.size(), 2);
  EXPECT_EQ(rights[1].permission, (model::Permission{"User:CN=a,O=b", model::Operation::idempotent_write,
                                                     model::ResourceType::cluster, false, "kafka-cluster"}));
  EXPECT_THAT(rights[0].hosts, ElementsAre("10.0.0.1", "::1"));
}

TEST(Declared, ANameThatNoTopicCanHaveIsPointedOut) {
  EXPECT_THAT(from("[[topics]]\nname = 'task.*'").notices, ElementsAre(HasSubstr("no topic to be named")));
}

TEST(Declared, AMistakeIsNamed) {
  const std::string topic = "[[topics]]\nname = 'a'\n";
  const std::string acl = "[[acls]]\nprincipal = 'User:a'\nresource_type = 'topic'\n";
  const std::string whole = acl + "operation = 'Read'\nresource = 'a'\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {topic + "partitions = 0", "t.toml:3: topics.partitions: \"0\" is not a whole number of 1 or more"},
      {topic + "partitions = 100001", "at most 100000"},
      {topic + "replication = 3", "did you mean replication_factor?"},
      {topic + "config = 'retention.ms=1'", "write it as config = {"},
      {topic + "config = { partitions = 1 }", "beside name"},
      {topic + "config = { 'a.b' = 1, A.b = 2 }", "it is set twice"},
      {"[[topics]]\nname = ['a', 'b']", "it takes one value"},
      {acl + "resource = 'a'", "t.toml:1: acls: an entry needs its operation"},
      {acl + "operation = 'Read'", "an entry needs a resource"},
      {acl + "operation = []\nresource = 'a'", "acls.operation: it is empty"},
      {acl + "operation = 'ClusterAction'\nresource = 'a'", "is not an operation on a topic: All, Read,"},
      {acl + "operation = 'Read'\nresource = 'task.*'",
       R"(resource = "task." and pattern_type = "prefixed")"},
      {whole + "host = 'app.example'", "is not an IP address or *"},
      {whole + whole, "t.toml:6: acls: Read on this resource is declared twice"},
      {"[[acls]]\nprincipal = 'billing'", "User:billing"},
      {"[[acls]]\nprincipal = 'user:billing'", "User:billing"},
      {"[probe]\ntopic = 'a b'", "is not a topic's name"},
  };
  for (const auto& [text, words] : mistakes)
    EXPECT_THAT(test::message_of([&] { from(text); }), HasSubstr(words)) << text;
}

TEST(Declared, TheCommandMayStandAnywhereAmongItsFlags) {
  for (const test::Arguments& words : {test::Arguments{"topics", "apply", "--yes", "--kafka.server", "k"},
                                       test::Arguments{"--yes", "--kafka.server=k", "topics", "apply"}}) {
    const CommandLine line = parse_command_line(words);
    EXPECT_EQ(line.action, CommandLine::Action::apply_topics);
    EXPECT_TRUE(line.is_confirmed);
  }
  EXPECT_FALSE(parse_command_line({"topics", "apply"}).is_confirmed);
  EXPECT_FALSE(parse_command_line({"topics", "apply", "--yes=false"}).is_confirmed);
  EXPECT_THAT(test::message_of([] { parse_command_line({"topics", "delete"}); }), HasSubstr("topics apply"));
  EXPECT_THAT(test::message_of([] { parse_command_line({"--yes"}); }), HasSubstr("only topics apply"));
}

}  // namespace
}  // namespace tidemark::config
