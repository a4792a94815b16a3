// The runbooks' commands, as they are written, against real Kafka.
#include <fmt/core.h>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

// Stand-ins for the launchers in Kafka's bin/, which Maven does not carry. Each runs the class that the real
// one does.
void write_launchers(TempDir& bin) {
  const std::map<std::string, std::string> classes = {
      {"acls", "tools.AclCommand"},
      {"broker-api-versions", "tools.BrokerApiVersionsCommand"},
      {"configs", "tools.ConfigCommand"},
      {"console-consumer", "tools.consumer.ConsoleConsumer"},
      {"consumer-groups", "tools.consumer.group.ConsumerGroupCommand"},
      {"get-offsets", "tools.GetOffsetShell"},
      {"metadata-quorum", "tools.MetadataQuorumCommand"},
      {"topics", "tools.TopicCommand"},
  };
  for (const auto& [name, java_class] : classes) {
    const std::string script = fmt::format("#!/bin/sh\nexec '{}' tool org.apache.kafka.{} \"$@\"\n",
                                           source_path("scripts/kafka.sh"), java_class);
    std::filesystem::permissions(bin.write("kafka-" + name + ".sh", script),
                                 std::filesystem::perms::owner_all);
  }
}

TEST(Runbooks, EveryCommandRunsAndDoesWhatThePageSays) {
  const std::string topic = create_topic(3);
  must_run({"kcat", "-P", "-b", kafka().address(), "-t", topic}, R"({"event_id":"twice"}
{"event_id":"once"}
{"event_id":"twice"}
)");
  const std::string group = group_at(topic, {{0, 0}});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic});
  exporter.wait_for("kafka_consumergroup_members", {{"consumergroup", group}}, 0);
  TempDir bin;
  write_launchers(bin);
  const Arguments shell{"BOOTSTRAP=" + kafka().address(),
                        "TOPIC=" + topic,
                        "GROUP=" + group,
                        "EXPORTER=" + loopback(exporter.port()),
                        "no_proxy=*",
                        "bash",
                        "-euo",
                        "pipefail",
                        "-c"};

  std::string printed;
  for (const auto& page : source_files("docs/runbooks", ".md")) {
    for (const std::string& commands : code_blocks(read_file(page), "sh")) {
      const Finished finished = run(shell + Arguments{"PATH='" + bin.path() + "':$PATH\n" + commands});
      EXPECT_EQ(finished.status, 0) << commands << finished.output;
      // Some of Kafka's tools print a failure and still exit with 0.
      EXPECT_THAT(finished.output, Not(HasSubstr("Error"))) << commands;
      printed += finished.output;
    }
  }

  EXPECT_EQ(occurrences(printed, R"("event_id":"twice")"), 1);
  EXPECT_EQ(occurrences(printed, R"("event_id":"once")"), 0);
  const Scrape scrape = exporter.after_cycles();
  EXPECT_EQ(scrape.value("kafka_topic_partitions"), 6);
  EXPECT_THAT(scrape.text(), Not(HasSubstr(group)));
}

}  // namespace
}  // namespace tidemark::test
