#include "config/kafka_exporter.hpp"

#include <fmt/core.h>

#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;

TEST(KafkaExporter, ItsDefaultsWrittenOutChangeNothing) {
  const Config config =
      with({"--web.listen-address=:9308", "--web.telemetry-path=/metrics", "--topic.filter=.*",
            "--topic.exclude=^$", "--group.filter=.*", "--group.exclude=^$", "--offset.show-all",
            "--kafka.labels=", "--no-sasl.enabled", "--sasl.username=", "--tls.enabled=false",
            "--no-use.consumelag.zookeeper", "--verbosity", "0", "--server.tls.enabled=False",
            "--log.format=logfmt"});
  EXPECT_TRUE(config.cluster.properties.empty() && config.notices.empty() && !config.web.tls);
  EXPECT_TRUE(config.cluster.topics("__consumer_offsets") && config.cluster.groups("billing"));
  EXPECT_FALSE(config.style.owned_partitions_only);
  EXPECT_EQ(config.log.level, "info");
}

TEST(KafkaExporter, ASwitchHasThreeSpellingsAndTheLastWins) {
  for (const char* off : {"--no-offset.show-all", "--offset.show-all=false", "--offset.show-all=0"}) {
    EXPECT_TRUE(with({"--offset.show-all", off}).style.owned_partitions_only) << off;
    EXPECT_FALSE(with({off, "--offset.show-all=true"}).style.owned_partitions_only) << off;
  }
}

TEST(KafkaExporter, ItsLoginBecomesPropertiesAndItsPasswordStaysAsItIs) {
  const Config config =
      with({"--sasl.enabled", "--sasl.mechanism=SCRAM-sha256", "--sasl.username=me", "--sasl.password=-a${b",
            "--tls.enabled", "--tls.insecure-skip-tls-verify", "--verbosity=2", "-X", "sasl.username=you"});
  EXPECT_THAT(config.cluster.properties,
              IsSupersetOf({Pair("security.protocol", "SASL_SSL"), Pair("sasl.mechanism", "SCRAM-SHA-256"),
                            Pair("sasl.username", "you"), Pair("sasl.password", "-a${b"),
                            Pair("enable.ssl.certificate.verification", "false")}));
  EXPECT_EQ(config.log.level, "debug");
  EXPECT_EQ(with({"--sasl.enabled", "--sasl.username=a", "--sasl.password=b"})
                .cluster.properties.at("sasl.mechanism"),
            "PLAIN");
  EXPECT_EQ(with({"--sasl.enabled", "--sasl.mechanism=oauthbearer", "--sasl.oauthbearer-token-file=t"})
                .cluster.login.token_file,
            "t");
}

TEST(KafkaExporter, ItsSwitchesNeverTakeTlsAway) {
  TempDir dir;
  const Arguments login{"--sasl.enabled", "--sasl.username=a", "--sasl.password=b"};
  for (const Arguments& tls :
       {Arguments{"--kafka.properties-file=" + dir.write("c.conf", "security.protocol=sasl_ssl")},
        {"-X", "security.protocol=SSL"},
        {"--tls.enabled", "-X", "security.protocol=SASL_PLAINTEXT"}}) {
    EXPECT_EQ(with(login + tls).cluster.properties.at("security.protocol"), "SASL_SSL");
  }
  EXPECT_FALSE(with(login).cluster.security.tls);
}

TEST(KafkaExporter, FlagsWithoutEffectAreAcceptedAndNamedOnce) {
  Arguments flags{"--sasl.password=hunter2", "--server.tls.mutual-auth-enabled=false"};
  for (const InheritedFlag& flag : inherited_flags()) {
    if (flag.help.empty())
      flags.push_back(fmt::format("--{}{}", flag.name, flag.placeholder.empty() ? "" : "=1"));
  }
  const Config config = with(flags);
  ASSERT_THAT(config.notices, ElementsAre(HasSubstr("no meaning here"),
                                          says_without_hunter2("--sasl.password, --server.tls.mutual")));
  EXPECT_EQ(occurrences(config.notices.front(), "--"), 11);
  EXPECT_TRUE(config.cluster.properties.empty());
}

TEST(KafkaExporter, ItsLabelsAreConstantAndOneOfThemMayNameTheCluster) {
  const Config config = with({"--kafka.labels=env=prod, kafka_cluster=main,query=a=b,stray"});
  EXPECT_THAT(config.style.labels, ElementsAre(Pair("env", "prod"), Pair("query", "a=b")));
  EXPECT_EQ(config.cluster.name, "main");
  EXPECT_THAT(config.notices, ElementsAre(HasSubstr("\"stray\" is not name=value")));
}

TEST(KafkaExporter, AMistakeNamesItsFlag) {
  const std::vector<std::pair<Arguments, std::string>> mistakes = {
      {{"--use.consumelag.zookeeper"},
       "--use.consumelag.zookeeper: Tidemark does not read offsets from ZooKeeper"},
      {{"--tls.enabled=maybe"}, "--tls.enabled: \"maybe\" is not one of true, false"},
      {{"--sasl.password hunter2"}, "--sasl.password: write it as --sasl.password=VALUE"},
      {{"-X", "sasl.password:hunter2=="}, "write it as -X property=value"},
      {{"-X", "sasl.password=a${hunter2}"}, "names no environment variable"},
      {{"--sasl.pasword=hunter2"}, "did you mean --sasl.password?"},
      {{"--sasl.enabled", "--sasl.mechanism=sha512"},
       "--sasl.mechanism: \"sha512\" is not one of plain, scram-sha256"},
      {{"--sasl.enabled", "--sasl.mechanism=gssapi", "--sasl.password=hunter2"},
       "--sasl.username: it is needed"},
      {{"--server.tls.enabled"}, "--server.tls.cert-file: it is needed"},
      {{"--kafka.labels=my-site=a"}, "--kafka.labels: a label's name is letters"},
      {{"--web.telemetry-path=metrics"}, "--web.telemetry-path: give a path such as /metrics"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { with(mistake.first); }), says_without_hunter2(mistake.second));
}

TEST(KafkaExporter, TheMigrationPageHasEveryFlag) {
  const std::string page = read_file(source_path("docs/migration.md"));
  for (const InheritedFlag& flag : inherited_flags())
    EXPECT_THAT(page, HasSubstr(fmt::format("`--{}`", flag.name)));
}

}  // namespace
}  // namespace tidemark::config
