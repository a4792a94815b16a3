// The image, the Debian package, `cmake --install` and the Compose file.
#include <re2/re2.h>

#include "deploy/kubernetes.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// Lag from the cluster, and a count from a client that loads the plugin at that path.
void expect_the_main_job(const Arguments& command, const std::string& plugin) {
  const std::string topic = create_topic();
  Exporter exporter = Exporter::started_by(command + on_free_ports(true));
  must_run({"TIDEMARK_URL=" + exporter.clients_url(), "kcat", "-P", "-b", kafka().address(), "-t", topic,
            "-X", "plugin.library.paths=" + plugin},
           "one\ntwo\nthree\n");
  const std::string group = group_at(topic, {{0, 1}});

  const Scrape scrape = exporter.wait_for("kafka_consumer_lag", of(group, topic), 2);

  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", {{"topic", topic}}), 3);
  exporter.wait_for("tidemark_collector_success", {}, 8);
}

void expect_the_rules_and_dashboards(const fs::path& prefix) {
  for (const auto& [directory, ending] :
       {std::pair{"alerts", ".yml"}, {"alerts/optional", ".yml"}, {"dashboards", ".json"}}) {
    const auto files = source_files(directory, ending);
    const fs::path installed = prefix / "share/tidemark" / directory;
    const std::size_t subdirectories = fs::exists(installed / "optional") ? 1 : 0;
    EXPECT_EQ(std::distance(fs::directory_iterator(installed), {}), files.size() + subdirectories);
    for (const fs::path& file : files) EXPECT_EQ(read_file(installed / file.filename()), read_file(file));
  }
}

TEST(Image, DoesTheMainJobWithScramAndItsPluginLoadsOnThisOlderSystem) {
  expect_the_main_job(in_image({.arguments = kafka().login_flags("monitor"),
                                .mounts = {{kafka().ca_file(), kafka().ca_file()}}}),
                      build_path("image/root/usr/lib/tidemark/tidemark-plugin.so"));
}

TEST(Image, IsDebian13WithoutRootOrACompiler) {
  EXPECT_EQ(image_config().at("User"), "65532:65532");
  EXPECT_THAT(must_run(in_image({{"cat", "/etc/debian_version"}})), testing::StartsWith("13."));
  EXPECT_FALSE(fs::exists(build_path("image/root/usr/bin/g++")));
}

TEST(Install, IntoAPrefixDoesTheMainJob) {
  const TempDir prefix;
  must_run({"cmake", "--install", build_path(""), "--prefix", prefix.path()});
  expect_the_rules_and_dashboards(prefix.path());
  expect_the_main_job({prefix.path("bin/tidemark"), kafka().server_flag()},
                      prefix.path("lib/tidemark/tidemark-plugin.so"));
}

class Package : public testing::Test {
 protected:
  void SetUp() override {
    must_run({"cpack", "--config", build_path("CPackConfig.cmake"), "-B", dir.path("out")});
    for (const auto& entry : fs::directory_iterator(dir.path("out"))) {
      if (entry.path().extension() == ".deb") deb = entry.path();
    }
    must_run({"dpkg-deb", "--extract", deb, dir.path("root")});
  }

  TempDir dir;
  std::string deb;
  const std::string unit = dir.path("root/usr/lib/systemd/system/tidemark.service");
};

TEST_F(Package, ItsServicesCommandDoesTheMainJob) {
  std::string program;
  std::string config;
  ASSERT_TRUE(
      RE2::PartialMatch(read_file(unit), R"(\nExecStart=(\S+) --config.file=(\S+)\n)", &program, &config));
  expect_the_rules_and_dashboards(dir.path("root/usr"));
  expect_the_main_job(
      {dir.path("root" + program), "--config.file=" + dir.path("root" + config), kafka().server_flag()},
      dir.path("root/usr/lib/tidemark/tidemark-plugin.so"));
}

TEST_F(Package, NamesWhatItNeedsAndKeepsItsSecretsFileFromOthers) {
  EXPECT_THAT(must_run({"dpkg-deb", "--field", deb, "Depends"}),
              testing::AllOf(HasSubstr("librdkafka1"), HasSubstr("libsasl2-modules")));
  EXPECT_THAT(must_run({"dpkg-deb", "--info", deb, "conffiles"}), HasSubstr("/etc/tidemark/tidemark.toml"));
  EXPECT_THAT(must_run({"dpkg-deb", "--contents", deb}),
              testing::ContainsRegex("-rw------- root/root[^\n]*/etc/tidemark/environment"));
}

TEST_F(Package, SystemdFindsItsUnitSoundAndHardened) {
  std::string relocated = read_file(unit);
  RE2::Replace(&relocated, "ExecStart=", "ExecStart=" + dir.path("root"));
  EXPECT_EQ(must_run({"systemd-analyze", "verify", "--man=no", dir.write("tidemark.service", relocated)}),
            "");
  // Exposure, of 100.
  const Finished rating = run({"systemd-analyze", "security", "--offline=true", "--threshold=20", unit});
  EXPECT_EQ(rating.status, 0) << rating.output;
}

TEST(Compose, IsValidAndItsFilesAndFlagsAreRight) {
  const json services =
      json::parse(must_run({kubernetes_tool("docker-compose"), "-f",
                            source_path("deploy/compose/compose.yaml"), "config", "--format=json"}))
          .at("services");
  std::set<fs::path> mounted;
  for (const json& service : services) {
    for (const json& volume : service.value("volumes", json::array()))
      mounted.insert(fs::canonical(volume.value("source", "")));
    for (const json& port : service.value("ports", json::array())) EXPECT_EQ(port.at("host_ip"), "127.0.0.1");
  }
  for (const fs::path& dashboard : source_files("dashboards", ".json"))
    EXPECT_TRUE(mounted.contains(fs::canonical(dashboard))) << dashboard;
  EXPECT_EQ(
      must_run(in_image({.arguments = services.at("tidemark").at("command")}) + Arguments{"--config.check"}),
      "the configuration is valid\n");

  TempDir dir;
  fs::create_directory_symlink(source_path("alerts"), dir.path("alerts"));
  const std::string config =
      dir.write("prometheus.yml", read_file(source_path("deploy/compose/prometheus.yml")));
  EXPECT_THAT(must_run({build_path("tools/prometheus/usr/bin/promtool"), "check", "config", config}),
              HasSubstr("8 rule files found"));
}

}  // namespace
}  // namespace tidemark::test
