#include "config/load.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using namespace std::chrono_literals;
using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

class Load : public testing::Test {
 protected:
  Config from(const std::string& toml, const Arguments& flags = {}) {
    return load(parse_command_line(Arguments{"--config.file", dir.write("t.toml", toml)} + flags));
  }

  test::TempDir dir;
};

TEST_F(Load, HasTheDocumentedDefaults) {
  const Config config = with({});
  EXPECT_THAT(config.cluster.bootstrap, ElementsAre(model::Address{"k", 9092}));
  EXPECT_EQ(config.web.listen_address, (model::Address{"", 9308}));
  EXPECT_EQ(config.cluster.interval, 5s);
  EXPECT_EQ(config.cluster.rate_window, 60s);
  EXPECT_EQ(config.cluster.name, std::nullopt);
  EXPECT_FALSE(config.clients.enabled());
}

TEST_F(Load, FlagsWinOverTheFile) {
  const Config config = from(
      "[kafka]\nserver = ['a:1', 'b:2']\nname = 'file'\nproperties.client.id = 'file'\n[collect]\ntimeout = "
      "'1m30s'",
      {"--kafka.server=[::1]:3, d:4", "--kafka.name=", "--kafka.server", "e", "-X", "client.id=a=b"});
  EXPECT_THAT(config.cluster.bootstrap,
              ElementsAre(model::Address{"::1", 3}, model::Address{"d", 4}, model::Address{"e", 9092}));
  EXPECT_EQ(config.cluster.name, "");
  EXPECT_EQ(config.cluster.properties.at("client.id"), "a=b");
  EXPECT_EQ(config.cluster.timeout, 90s);
}

TEST_F(Load, AValueInBracketsStaysOneValue) {
  const Config config = with({"--topic.filter=[a,b]", "--clients.stats-files=[ab].json"});
  EXPECT_TRUE(config.cluster.topics("a"));
  EXPECT_FALSE(config.cluster.topics("c"));
}

TEST_F(Load, TakesAFileAsWindowsAndPeopleWriteIt) {
  dir.write("password", "hunter2\r\n");
  const Config config = from(
      "\xEF\xBB\xBF\r\n[Kafka]\r\nServer = \"k:9093\"\r\n\r\n[KAFKA.Properties]\r\n\"security.protocol\" = "
      "\"sasl_ssl\"\r\n"
      "sasl.mechanisms = \"scram-sha-512\"\r\nsasl.username = \"me\"\r\nsasl.password = "
      "\"${file:password}\"\r\n"
      "enable.ssl.certificate.verification = false\r\nsocket.timeout.ms = 5000\r\n[log]\r\nlevel = "
      "\"WARN\"\r\n[clients]\r\n");
  const auth::SaslOptions sasl = config.cluster.security.sasl.value_or(auth::SaslOptions{});
  EXPECT_EQ(sasl.mechanism, "SCRAM-SHA-512");
  EXPECT_EQ(sasl.password, "hunter2");
  EXPECT_EQ(config.cluster.properties.at("enable.ssl.certificate.verification"), "false");
  EXPECT_EQ(config.log.level, "warn");
}

TEST_F(Load, AGroupTakesTheEntryWithItsNameOrElseTheFirstThatMatchesItWhole) {
  const Config config = from(R"(
    kafka.server = "k"
    groups = [{match = "backup|backup-.*", max_lag_time = "1h"}, {match = ".*-eu", Alert = false},
              {name = "backup-eu", max_lag = 0, labels = {Team = "todo", tier = 1}}]
    topics = [{name = "orders", expected_rate = 2.5}, {name = "other"}])");
  const auto& of = config.cluster.policies.of_group;
  ASSERT_TRUE(of("backup-eu") && of("backup-x-eu") && of("billing-eu"));
  EXPECT_EQ(of("backup-eu")->max_lag, 0);
  EXPECT_EQ(of("backup-eu")->max_lag_time, std::nullopt);
  EXPECT_THAT(of("backup-eu")->labels,
              ElementsAre(testing::Pair("Team", "todo"), testing::Pair("tier", "1")));
  EXPECT_EQ(of("backup-x-eu")->max_lag_time, 1h);
  EXPECT_FALSE(of("billing-eu")->alert);
  EXPECT_EQ(of("my-backup-1"), nullptr);
  EXPECT_THAT(config.cluster.declared_groups, ElementsAre("backup-eu"));
  EXPECT_THAT(config.cluster.policies.expected_rates, ElementsAre(testing::Pair("orders", 2.5)));
}

TEST_F(Load, TimeLagHasItsBudgetAndAllowances) {
  const model::TimeLagRules by_default = with({}).cluster.time_lag;
  EXPECT_EQ(by_default.budget.rounds, 5);
  EXPECT_EQ(by_default.budget.look_ups, 2000);
  EXPECT_EQ(by_default.floor_window, 10min);
  EXPECT_EQ(by_default.marker_allowance, std::nullopt);
  EXPECT_FALSE(by_default.may_read_remote);

  const Config config = from(R"(
    kafka.server = "k"
    lag = {max_rounds = 2, max_lookups = 0, tiered_storage = "Read", marker_allowance = 0}
    topics = [{name = "orders", marker_allowance = 3}])");
  EXPECT_EQ(config.cluster.time_lag.budget.rounds, 2);
  EXPECT_EQ(config.cluster.time_lag.budget.look_ups, 0);
  EXPECT_EQ(config.cluster.time_lag.marker_allowance, 0);
  EXPECT_TRUE(config.cluster.time_lag.may_read_remote);
  EXPECT_THAT(config.cluster.policies.marker_allowances, ElementsAre(testing::Pair("orders", 3)));
}

TEST_F(Load, AFamilyThatIsOffByDefaultComesWhenItIsNamed) {
  const auto has_owners = [](const Arguments& flags) {
    return with(flags).families.has(metrics::Family::partition_owner);
  };
  EXPECT_FALSE(has_owners({}));
  EXPECT_FALSE(has_owners({"--metrics.enable=kafka_consumer_lag_seconds"}));
  EXPECT_TRUE(has_owners({"--metrics.enable=owner"}));
  EXPECT_TRUE(has_owners({"--metrics.include=owner"}));
  EXPECT_FALSE(has_owners({"--metrics.enable=owner", "--metrics.exclude=owner"}));
}

TEST_F(Load, TheFloorWindowGrowsWithTheInterval) {
  const auto floor_window = [](const test::Arguments& flags) {
    const collect::Options cluster = with(flags).cluster;
    return cluster.for_history(cluster.interval).time_lag.floor_window;
  };
  EXPECT_EQ(floor_window({"--collect.interval=1s"}), 10min);
  EXPECT_EQ(floor_window({"--collect.interval=30s"}), 1h);
  EXPECT_EQ(floor_window({"--collect.interval=30s", "--lag.floor-window=5m"}), 5min);
}

TEST_F(Load, AWrongFlagIsNamed) {
  const Arguments login{"-X", "security.protocol=SASL_PLAINTEXT", "-X", "sasl.username=me"};
  const std::vector<std::pair<Arguments, std::string>> mistakes = {
      {{"--colect.interval=1s"}, "unknown flag --colect.interval; did you mean --collect.interval?"},
      {{"--collect.interval"}, "--collect.interval"},
      {{"--collect.interval=5"}, "--collect.interval: \"5\" is not a duration with its unit"},
      {{"--collect.interval=0s"}, "--collect.interval: \"0s\" is not between 0.05s and a year"},
      {{"--collect.source=jmx"}, "--collect.source: \"jmx\" is not one of native, librdkafka"},
      {{"--topic.filter=(a"}, "--topic.filter: not an RE2 regular expression: missing ): (a"},
      {{"--metrics.include=kafka_lagg"}, "--metrics.include: it matches no family's name"},
      {{"--metrics.enable=owners"}, "--metrics.enable: it matches no family's name"},
      {{"--lag.marker-allowance=-1"}, "--lag.marker-allowance: \"-1\" is not a whole number"},
      {{"--lag.tiered-storage=yes"}, "--lag.tiered-storage: \"yes\" is not one of avoid, read"},
      {{"--kafka.server=k:99999"}, "--kafka.server: \"k:99999\" is not HOST:PORT"},
      {{"--kafka.server=SSL://k:1"}, "the protocol is the property security.protocol"},
      {{"--web.listen-address=9308"}, "--web.listen-address: \"9308\" is not HOST:PORT or :PORT"},
      {{"--clients.listen-address=:9309"}, "set clients.token"},
      {{"--clients.listen-address=0.0.0.0:9309"}, "set clients.token"},
      {{"--clients.stats-files=*.json?app=x"}, "--clients.stats-files: unknown parameter \"app\""},
      {{"--config.file=absent.toml"}, "cannot read absent.toml: No such file"},
      {{"-X", "socket.timeot.ms=1"}, "\"socket.timeot.ms\": librdkafka"},
      {{"-X", "security.protocol=tls"}, "\"security.protocol\": librdkafka"},
      {{"-X", "ssl.engine.location=a.so"}, "-X ssl.engine.location: Tidemark cannot honour"},
      {{"-X", "sasl.oauthbearer.config=a=b"}, "-X sasl.oauthbearer.config: Tidemark cannot honour"},
      {{"-X", "sasl.username=me"}, "\"sasl.username\": it has no effect unless security.protocol"},
      {{"-X", "ssl.ca.location=ca.pem"}, "\"ssl.ca.location\": it has no effect unless security.protocol"},
      {{"-X", "security.protocol=ssl", "-X", "ssl.ca.location=absent.pem"},
       "ssl.ca.location: cannot read absent.pem: No such file"},
      {{"-X", "security.protocol=ssl", "-X", "ssl.cipher.suites=none-such"}, "ssl.cipher.suites"},
      {{"--collect.source=librdkafka", "-X", "max.poll.interval.ms=10000"}, "max.poll.interval.ms"},
      {login, "\"sasl.mechanism\": set it to PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or"},
      {login + Arguments{"-X", "sasl.mechanism=PLAIN"}, "\"sasl.password\": a login needs it"},
  };
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { with(mistake.first); }), HasSubstr(mistake.second));
}

TEST_F(Load, AWrongFileIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"[collect]\n\nrate-window = '1m'",
       "t.toml:3: collect.rate-window: unknown key; did you mean collect.rate_window?"},
      {"[kafka]\nsasl.username = 'me'",
       "t.toml:2: kafka.sasl.username: unknown key; did you mean kafka.properties.sasl.username?"},
      {"[kafak]", "t.toml:1: kafak: unknown key"},
      {"[[groups]]\nnam = 'a'", "t.toml:2: groups.nam: unknown key; did you mean name?"},
      {"[groups]\nname = 'a'", "t.toml:1: groups: write each entry under [[groups]]"},
      {"log.level = ['info']", "t.toml:1: log.level: it takes one value"},
      {"log.level = 'info'\nlog.Level = 'warn'", "log.level: it is set twice"},
      {"collect.interval = 5", "t.toml:1: collect.interval: \"5\" is not a duration"},
      {"\n[kafka.properties]\nlinger.ms = 'soon'",
       "t.toml:3: kafka.properties.linger.ms: property \"linger.ms\""},
      {"clients.token = '${TIDEMARK_NOT_SET}'",
       "t.toml:1: clients.token: the environment variable TIDEMARK_NOT_SET is not set"},
      {"kafka.server = 'k'\ngroup.exclude = 'a'\n[[groups]]\nname = 'a'",
       "t.toml:4: groups.name: \"a\" is declared, but a filter leaves it out"},
      {"[[group]]\nname = 'a'", "t.toml:1: group: unknown key; did you mean groups?"},
      {"\n[[groups]]\nmax_lag = 5", "t.toml:2: groups: an entry has either a name or a match"},
      {"[[groups]]\nname = 'a'\nmatch = 'a'", "t.toml:1: groups: an entry has either a name or a match"},
      {"[[groups]]\nname = 'a'\n[[groups]]\nname = 'a'", "t.toml:4: groups.name: \"a\" is declared twice"},
      {"[[groups]]\nmatch = '*-backup'", "t.toml:2: groups.match: not an RE2 regular expression"},
      {"[[groups]]\nmax_lag = '1,000'", "t.toml:2: groups.max_lag: \"1,000\" is not a whole number"},
      {"[[groups]]\nmax_lag_time = 5", "t.toml:2: groups.max_lag_time: \"5\" is not a duration"},
      {"[[groups]]\nalert = 'no'", "t.toml:2: groups.alert: \"no\" is not one of true, false"},
      {"[[groups]]\nlabels = 'todo'", "t.toml:2: groups.labels: write it as labels = {"},
      {"[[groups]]\nlabels = {on-call = 'a'}", "t.toml:2: groups.labels.on-call: a label's name is letters"},
      {"[[groups]]\nlabels = {severity = 'a'}",
       "t.toml:2: groups.labels.severity: Prometheus or the alert rules use"},
      {"[[topics]]\nexpected_rate = 5", "t.toml:1: topics: an entry needs a name"},
      {"[[topics]]\nexpected_rate = -5", "t.toml:2: topics.expected_rate: \"-5\" is not a number of records"},
      {"[[topics]]\nexpected-rate = 5", "unknown key; did you mean expected_rate?"},
      {"\n[kafka", "t.toml:2: not valid TOML"},
      {"log.level\u00A0= 'info'", "not a no-break space"},
      {std::string("\xFF\xFE[\0k\0", 6), "t.toml: not UTF-8 text"},
  };
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { from(mistake.first); }), HasSubstr(mistake.second));
}

TEST_F(Load, NoMessageShowsASecret) {
  const std::vector<Arguments> mistakes = {{"-X", "sasl.password", "hunter2"}, {"-X", "hunter2"},
                                           {"--clients.tokn=hunter2"},         {"--clients.token=hunter2 x"},
                                           {"-X", "sasl.pasword=hunter2"},     {"-X", "acks=hunter2"},
                                           {"--kafka.server=me:hunter2@k"}};
  const auto keeps_it = testing::AllOf(testing::Ne("no error"), testing::Not(HasSubstr("hunter")));
  for (const Arguments& flags : mistakes) EXPECT_THAT(message_of([&] { with(flags); }), keeps_it);
  for (const char* toml :
       {"clients.token = thunter2", "clients.token = 'hunter2", "clients.token = 1hunter2"}) {
    EXPECT_THAT(message_of([&] { from(toml); }), keeps_it);
  }
}

TEST(Reference, ListsEverySettingAsItIsDefined) {
  const std::string page = test::read_file(test::source_path("docs/configuration.md"));
  for (const Setting& setting : settings()) {
    const std::string by_default =
        setting.default_value.empty() ? "" : fmt::format("`{}`", setting.default_value);
    EXPECT_THAT(page,
                HasSubstr(fmt::format("| `--{}` | {} | {} |\n", setting.name, by_default, setting.help)));
  }
  EXPECT_EQ(test::occurrences(page, "\n| `--"), settings().size());
}

}  // namespace
}  // namespace tidemark::config
