// [[clusters]], and the other settings for scale.
#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Config with_clusters(const std::string& text, test::Arguments flags = {}) {
  test::TempDir dir;
  flags.push_back("--config.file=" + dir.write("t.toml", text));
  return load(parse_command_line(flags));
}

const std::string two_clusters = R"(collect.timeout = "3s"
topic.filter = "^top"
groups = [{ name = "everywhere" }]

[[clusters]]
name = "one"
server = ["a:1", "b:2"]
properties = { security.protocol = "SASL_PLAINTEXT", sasl.mechanism = "PLAIN", sasl.username = "u", sasl.password = "p" }
collect.timeout = "7s"

[[clusters]]
[clusters.kafka]
name = "two"
server = "c:3"
[clusters.topic]
filter = "^own"
[[clusters.groups]]
name = "only-here"
)";

TEST(Clusters, AnEntryHasItsOwnCredentialsAndTakesTheRestFromTheTopLevel) {
  const std::vector<collect::Options> clusters = with_clusters(two_clusters).clusters;
  ASSERT_EQ(clusters.size(), 2);
  EXPECT_EQ(clusters[0].bootstrap.size(), 2);
  EXPECT_TRUE(clusters[0].security.sasl);
  EXPECT_FALSE(clusters[1].security.sasl);
  EXPECT_EQ(clusters[0].timeout, 7s);
  EXPECT_EQ(clusters[1].timeout, 3s);
  EXPECT_TRUE(clusters[0].topics("top") && !clusters[1].topics("top") && clusters[1].topics("own"));
  EXPECT_THAT(clusters[0].declared_groups, ElementsAre("everywhere"));
  EXPECT_THAT(clusters[1].declared_groups, ElementsAre("only-here"));
  EXPECT_TRUE(clusters[1].needs.has(model::Need::commits));
}

TEST(Clusters, AnEmptyListOptsOutAndAnEntrysFilterDecidesWhatMayBeDeclared) {
  const Config config = with_clusters(R"(group.exclude = "^b"
groups = [{ name = "billing" }]
topics = [{ name = "orders" }]
clusters = [{ name = "a", server = "a", topics = [], group.exclude = "" }])");
  EXPECT_THAT(config.clusters[0].policies.topics, testing::IsEmpty());
  EXPECT_THAT(config.clusters[0].declared_groups, ElementsAre("billing"));
}

TEST(Clusters, FlagsWinOverEveryEntry) {
  for (const collect::Options& cluster :
       with_clusters(two_clusters, {"--collect.timeout=1s", "--shard=tidemark-2/3"}).clusters) {
    EXPECT_EQ(cluster.timeout, 1s);
    EXPECT_EQ(cluster.shard.index, 2);
  }
}

TEST(Clusters, AMistakeIsNamed) {
  const std::string entry = "[[clusters]]\nname = 'a'\nserver = 'a'\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"[[clusters]]\nserver = 'a'", "t.toml:1: clusters: an entry needs a name"},
      {"[[clusters]]\nname = 'a'", "an entry needs a server"},
      {entry + entry, "t.toml:4: clusters: \"a\" is the name of another entry too"},
      {"[clusters]\nname = 'a'", "write each entry under [[clusters]]"},
      {entry + "servers = 'b'", "did you mean kafka.server?"},
      {entry + "log.level = 'debug'", "t.toml:4: log.level: it holds for the whole process"},
      {entry + "properties.security.protocol = 'sasl_plaintext'\nproperties.sasl.mechanism = 'PLAIN'",
       "/t.toml:1)"},
      {entry + "shard = '0/2'", "it holds for the whole process"},
      {entry + "[[clusters.clusters]]", "cannot hold others"},
      {"kafka.server = 'b'\n" + entry, "t.toml:1: kafka.server: with [[clusters]], each entry has its own"},
      {"kafka.properties.sasl.password = 'hunter2'\n" + entry, "each entry has its own"},
      {"shard = '3/3'", "I from 0 to N-1"},
      {"shard = '1'", "such as 0/3"},
      {"group.states = ['Stable', 'Running']", "\"Running\" is not one of Empty, Stable,"},
  };
  for (const auto& [text, words] : mistakes)
    EXPECT_THAT(test::message_of([&] { with_clusters(text); }), test::says_without_hunter2(words)) << text;
  EXPECT_THAT(test::message_of([&] { with_clusters(entry, {"-X", "client.id=a"}); }),
              HasSubstr("-X client.id"));
}

TEST(Scale, OnlyAnIntervalThatIsNotSetFollowsTheClustersSize) {
  EXPECT_TRUE(test::with({}).cluster.has_auto_interval);
  EXPECT_FALSE(test::with({"--collect.interval=5s"}).cluster.has_auto_interval);
  EXPECT_FALSE(with_clusters("groups = [{ match = 'a', max_lag_time = '1s' }]").cluster.has_auto_interval);
}

TEST(Scale, WithoutPartitionsASidecarKeepsItsClientsLag) {
  EXPECT_FALSE(test::with({"--no-metrics.per-partition"}).families.has(metrics::Family::consumer_lag));
  EXPECT_TRUE(with_clusters("metrics.per_partition = false\nclients.listen_address = '127.0.0.1:0'")
                  .families.has(metrics::Family::consumer_lag));
}

}  // namespace
}  // namespace tidemark::config
