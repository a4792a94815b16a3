// Declared topics, groups and rights, held against real brokers.
#include <fmt/core.h>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

class Declared : public testing::Test {
 protected:
  std::string file(const std::string& text) { return "--config.file=" + dir.write("tidemark.toml", text); }

  static Finished apply(const Arguments& flags) {
    return run(Arguments{with_current_librdkafka(), build_path("tidemark"), "topics", "apply"} + flags);
  }

  static void change_acls(const std::string& rule, const std::string& user, const Arguments& what) {
    must_run(kafka().tool("AclCommand") + Arguments{"--add", rule + "-principal", "User:" + user} + what);
  }

  static std::map<std::string, double> drift_of(const Scrape& scrape, const std::string& topic) {
    std::map<std::string, double> drift;
    for (const Series& series : scrape.find("kafka_topic_drift", {{"topic", topic}}))
      drift[series.labels.at("setting")] = series.value;
    return drift;
  }

  TempDir dir;
};

TEST_F(Declared, ATopicDriftsInExactlyWhatDiffers) {
  const std::string topic =
      create_topic(2, 3, {{"retention.ms", "5000"}, {"cleanup.policy", "delete,compact"}});
  const std::string missing = unique_name("missing");
  Exporter exporter({kafka().server_flag(), file(fmt::format(R"([[topics]]
name = "{}"
partitions = 3
replication_factor = 3
[topics.config]
retention.ms = 6000
cleanup.policy = ["compact", "delete"]
min.cleanable.dirty.ratio = "0.50"
preallocate = false
retention.millis = 5000
[[topics]]
name = "{}"
partitions = 1)",
                                                             topic, missing))});

  const Scrape scrape = exporter.wait_for("kafka_topic_drift", {{"setting", "retention.ms"}}, 1);

  using Drift = std::map<std::string, double>;
  EXPECT_EQ(drift_of(scrape, topic), (Drift{{"exists", 0},
                                            {"partitions", 1},
                                            {"replication_factor", 0},
                                            {"retention.ms", 1},
                                            {"cleanup.policy", 0},
                                            {"min.cleanable.dirty.ratio", 0},
                                            {"preallocate", 0},
                                            {"retention.millis", 1}}));
  EXPECT_EQ(drift_of(scrape, missing), (Drift{{"exists", 1}}));
  EXPECT_EQ(success(scrape, "declared_topics"), 1);
  create_topics({{missing}});
  exporter.wait_for("kafka_topic_drift", {{"topic", missing}}, 0);
}

TEST_F(Declared, WhatIsDeniedIsUnknownAndNotMissing) {
  const std::string hidden = create_topic();
  const std::string present = unique_name("permitted");
  commit({present}, create_topic(), {{0, 0}});
  change_acls("--deny", "limited", {"--topic", hidden});
  const std::string flag = file(fmt::format(R"(
groups = [{{ name = "{}" }}, {{ name = "permitted-but-absent", labels.team = "a" }}, {{ name = "denied" }}]
topics = [{{ name = "{}" }}]
acls = [{{ principal = "User:a", operation = "Read", resource_type = "topic", resource = "a" }}])",
                                            present, hidden));
  for (const std::string source : {"native", "librdkafka"}) {
    Exporter exporter(kafka().login_flags("limited") + Arguments{flag, "--collect.source=" + source},
                      {with_current_librdkafka()});
    exporter.wait_for("tidemark_collector_success", {{"collector", "acls"}}, 0);

    const Scrape scrape = exporter.wait_for("kafka_consumergroup_missing", {}, 1);

    const std::string family = "kafka_consumergroup_missing";
    EXPECT_EQ(scrape.value(family, {{"consumergroup", present}}), 0) << source;
    EXPECT_EQ(scrape.value(family, {{"consumergroup", "denied"}}), absent) << source;
    EXPECT_EQ(scrape.value("kafka_consumergroup_declared_info", {{"team", "a"}}), 1);
    EXPECT_EQ(scrape.value("kafka_topic_drift"), absent);
    EXPECT_EQ(scrape.value("kafka_acl_drift"), absent);
    EXPECT_THAT(exporter.log(), HasSubstr(hidden + "\": TOPIC_AUTHORIZATION_FAILED; grant Describe"));
    EXPECT_THAT(exporter.log(), HasSubstr("ACLs: CLUSTER_AUTHORIZATION_FAILED; grant Describe"));
  }
  const Finished plan = apply(kafka().login_flags("limited") + Arguments{flag, "--yes"});
  EXPECT_EQ(plan.status, 1);
  EXPECT_THAT(plan.output, HasSubstr("unknown  " + hidden));
}

// Debian 12's librdkafka, which cannot log in with SCRAM, can with PLAIN.
TEST_F(Declared, TheSystemsLibrdkafkaReadsAclsToo) {
  Exporter exporter(kafka().login_flags("monitor", "PLAIN") + Arguments{file(R"([[acls]]
principal = "User:monitor"
operation = ["Describe", "Alter"]
resource_type = "cluster")")});
  const Scrape scrape = exporter.wait_for("kafka_acl_drift", {{"operation", "Alter"}}, 1);
  EXPECT_EQ(scrape.value("kafka_acl_drift", {{"operation", "Describe"}, {"resource", "kafka-cluster"}}), 0);
}

TEST_F(Declared, ApplyShowsItsPlanCreatesOnlyWithYesAndChangesNothingThatExists) {
  const std::string large = create_topic(4, 1, {{"retention.ms", "5000"}});
  const std::string wanted = unique_name("wanted");
  const std::string impossible = unique_name("impossible");
  const Arguments flags{kafka().server_flag(), file(fmt::format(R"(topics = [
  {{ name = "{}", partitions = 2, config = {{ "retention.ms" = 1 }} }},
  {{ name = "{}", partitions = 2, config = {{ "retention.ms" = 7000 }} }},
  {{ name = "{}", replication_factor = 9 }}])",
                                                                large, wanted, impossible))};
  const Finished plan = apply(flags);
  EXPECT_EQ(plan.status, 0);
  EXPECT_THAT(plan.output, HasSubstr("differs  " + large + ": partitions is 4, and declared as 2"));
  EXPECT_THAT(plan.output, HasSubstr("Add --yes to create 2 topics"));

  const Finished applied = apply(flags + Arguments{"--yes"});

  EXPECT_EQ(applied.status, 1);
  EXPECT_THAT(applied.output, HasSubstr("created  " + wanted));
  EXPECT_THAT(applied.output, testing::ContainsRegex("failed   " + impossible + ": .*[Rr]eplication factor"));
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + large + "|" + wanted});
  const Scrape scrape = exporter.wait_for("kafka_topic_retention_seconds", {}, 12);
  EXPECT_EQ(scrape.value("kafka_topic_partitions", {{"topic", large}}), 4);
  EXPECT_EQ(scrape.value("kafka_topic_partitions", {{"topic", wanted}}), 2);
}

TEST_F(Declared, ApplyNamesAClusterThatCannotBeReached) {
  const Finished attempt = apply({"--kafka.server=" + loopback(free_port()), file("[[topics]]\nname = 'a'")});
  EXPECT_EQ(attempt.status, 1);
  EXPECT_THAT(attempt.output, HasSubstr("kafka.server"));
}

TEST_F(Declared, TheProductionExampleHoldsOnThreeBrokersWithItsTwoUsers) {
  dir.write("ca.pem", read_file(kafka().ca_file()));
  const Arguments secrets{with_current_librdkafka(), std::string("KAFKA_PASSWORD=") + password,
                          "TIDEMARK_TOKEN=token"};
  const Arguments flags{file(read_file(source_path("examples/todo-app-production.toml"))),
                        "--clients.listen-address=127.0.0.1:0"};
  Exporter exporter(flags + Arguments{kafka().server_flag(Listener::sasl_ssl)}, secrets);
  const auto kcat_as = [&](const std::string& user, const Arguments& arguments) {
    Arguments login = kafka().login_flags(user);
    login.front() = "-b" + kafka().address(Listener::sasl_ssl);
    return run(Arguments{with_current_librdkafka(), "kcat"} + login + arguments, "event\n");
  };
  const Arguments write{"-P", "-t", "task.created"};
  exporter.wait_for("kafka_acl_drift", {}, 3);
  EXPECT_EQ(exporter.wait_for("kafka_consumergroup_missing", {}, 3).value("kafka_topic_drift"), 4);

  const Arguments command = secrets + Arguments{build_path("tidemark"), "topics", "apply", "--yes"} + flags;
  EXPECT_THAT(run(command + Arguments{kafka().server_flag(Listener::sasl_ssl)}).output,
              HasSubstr("grant Create"));
  // The brokers' anonymous user is their administrator.
  const std::string example = read_file(dir.path("tidemark.toml"));
  const std::string entries = dir.write("entries.toml", example.substr(example.find("[[groups]]")));
  EXPECT_EQ(apply({"--yes", kafka().server_flag(), "--config.file=" + entries}).status, 0);
  const Arguments prefixed{"--resource-pattern-type", "prefixed", "--topic"};
  change_acls("--allow", "todo-app-producer", prefixed + Arguments{"task.", "--operation", "Write"});
  // Wider than what is declared.
  change_acls("--allow", "todo-app-consumer",
              prefixed + Arguments{"task", "--group", "todo-", "--operation", "All"});

  exporter.wait_for("kafka_acl_drift", {}, 0);
  const Scrape scrape = exporter.wait_until(
      "every setting", [](const Scrape& latest) { return latest.find("kafka_topic_drift").size() == 24; });
  EXPECT_EQ(scrape.value("kafka_topic_drift"), 0);
  EXPECT_EQ(kcat_as("todo-app-producer", write).status, 0);
  EXPECT_THAT(kcat_as("todo-app-consumer", {"-G", "todo-app-consumer-group", "-X",
                                            "auto.offset.reset=earliest", "-c", "1", "task.created"})
                  .output,
              HasSubstr("event"));
  exporter.wait_for("kafka_consumergroup_missing", {{"consumergroup", "todo-app-consumer-group"}}, 0);

  change_acls("--deny", "todo-app-producer", {"--topic", "task.created", "--operation", "Write"});

  EXPECT_EQ(exporter.wait_for("kafka_acl_drift", {{"principal", "User:todo-app-producer"}}, 1)
                .value("kafka_acl_drift"),
            1);
  EXPECT_TRUE(eventually([&] { return kcat_as("todo-app-producer", write).status != 0; }));
}

}  // namespace
}  // namespace tidemark::test
