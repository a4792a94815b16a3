// The alerts, dashboards and runbooks' queries, on one run of the demo through all of its scenarios.
#include <fmt/core.h>
#include <re2/re2.h>

#include "metrics/catalogue.hpp"
#include "support/demo.hpp"
#include "support/prometheus.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> matches(const std::string& text, const RE2& pattern) {
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.push_back(match);
  return found;
}

class Alerting : public testing::Test {
 protected:
  static void TearDownTestSuite() { finished_demo().reset(); }

  void SetUp() override {
    if (!finished_demo())
      finished_demo() = std::make_unique<DemoRun>(Arguments{"lag", "delay", "errors", "drop"});
    Process& demo = finished_demo()->process();
    const auto has_finished = [&] { return demo.output().find("That was all") != std::string::npos; };
    std::ignore = eventually([&] { return !demo.is_running() || has_finished(); }, std::chrono::minutes(15));
    ASSERT_TRUE(has_finished()) << demo.output();
  }

  static std::unique_ptr<DemoRun>& finished_demo() {
    static std::unique_ptr<DemoRun> run;
    return run;
  }

  static PrometheusApi prometheus() { return PrometheusApi(finished_demo()->port_of("Prometheus")); }
};

TEST_F(Alerting, EachAlertAndThenItsRecoveryReachesTheWebhook) {
  const std::string screen = finished_demo()->process().output();
  const std::string lag =
      "KafkaHighConsumerLag consumergroup=todo-app-analytics-group kafka_cluster=todo-dev severity=critical "
      "team=todo topic=task.updated";
  const std::string delay =
      "KafkaLagToleranceExceeded consumergroup=todo-app-consumer-group kafka_cluster=todo-dev "
      "severity=critical "
      "team=todo topic=task.created";
  const std::string errors =
      "KafkaHighErrorRate application=todo-app client_id=todo-app-producer kafka_cluster=todo-dev "
      "severity=critical topic=task.created";
  const std::string drop = "KafkaLowThroughput kafka_cluster=todo-dev severity=warning topic=task.completed";
  EXPECT_THAT(matches(screen, "((?:FIRING|RESOLVED) Kafka.*)"),
              ElementsAre("FIRING " + lag, "RESOLVED " + lag, "FIRING " + delay, "RESOLVED " + delay,
                          "FIRING " + errors, "RESOLVED " + errors, "FIRING " + drop, "RESOLVED " + drop));
  EXPECT_THAT(screen, HasSubstr("The durations are shortened"));
}

TEST_F(Alerting, EveryRuleIsHealthyAndEveryAlertHasItsRunbook) {
  std::set<std::string> alerts;
  const json groups = prometheus().ask("rules").at("groups");
  for (const json& group : groups) {
    for (const json& rule : group.at("rules")) {
      EXPECT_EQ(rule.at("health"), "ok") << rule;
      if (rule.at("type") != "alerting") continue;
      const std::string runbook = fmt::format("docs/runbooks/{}.md", *alerts.insert(rule.at("name")).first);
      EXPECT_THAT(rule.at("labels").value("severity", ""), testing::AnyOf("critical", "warning", "info"));
      for (const char* text : {"summary", "description"})
        EXPECT_NE(rule.at("annotations").value(text, ""), "") << runbook;
      EXPECT_EQ(rule.at("annotations").at("runbook_url"), runbook);
      EXPECT_THAT(matches(read_file(source_path(runbook)), "\n## (.*)"),
                  ElementsAre("Meaning", "Impact", "Diagnosis", "Mitigation"));
    }
  }
  EXPECT_EQ(alerts.size(), 23);
}

TEST_F(Alerting, EveryPanelHasDataUnlessItIsEmptyWhenAllIsWell) {
  for (const json& dashboard : dashboards()) {
    for (const json& panel : dashboard.at("panels")) {
      const bool may_be_empty =
          panel.at("/fieldConfig/defaults/noValue"_json_pointer).get<std::string>().starts_with("None");
      for (const json& target : panel.at("targets"))
        EXPECT_TRUE(!prometheus().run_target(target).empty() || may_be_empty) << panel.at("title") << target;
    }
  }
}

TEST_F(Alerting, NoPanelShowsAnExporterThatIsNotChosen) {
  for (const json& dashboard : dashboards()) {
    for (const json& panel : dashboard.at("panels")) {
      for (const json& target : panel.at("targets")) {
        for (const char* variable : {"job", "instance"})
          EXPECT_THAT(prometheus().run_target(target, {{variable, "other"}}), IsEmpty()) << target;
      }
    }
  }
}

TEST_F(Alerting, EveryVariableOffersValues) {
  for (const json& dashboard : dashboards()) {
    for (const json& variable : dashboard.at("/templating/list"_json_pointer)) {
      if (variable.at("type") == "datasource") continue;
      std::string series;
      std::string label;
      ASSERT_TRUE(RE2::FullMatch(interpolated(variable.at("query")), R"(label_values\((.*), (\w+)\))",
                                 &series, &label));
      EXPECT_THAT(prometheus().ask("label/" + label + "/values", {{"match[]", series}}), Not(IsEmpty()))
          << variable;
    }
  }
}

TEST_F(Alerting, EveryQueryOfTheRunbooksHasAnAnswer) {
  int count = 0;
  for (const auto& page : source_files("docs/runbooks", ".md")) {
    for (const std::string& promql : code_blocks(read_file(page), "promql")) {
      EXPECT_THAT(prometheus().query(promql), Not(IsEmpty())) << promql;
      ++count;
    }
  }
  EXPECT_GT(count, 20);
}

TEST_F(Alerting, TheAutoscalingQueryHasOneResultOrNone) {
  std::string promql = matches(read_file(source_path("docs/autoscaling.md")), " query: (.*)").at(0);
  EXPECT_EQ(prometheus().query(promql).size(), 1);
  RE2::Replace(&promql, "analytics", "unknown");
  EXPECT_THAT(prometheus().query(promql), IsEmpty());
}

// A panel that is empty when all is well would hide a misspelt name.
TEST(Dashboards, NameOnlyRealFamiliesAndAllNineDocumentedOnes) {
  std::set<std::string> used;
  for (const json& dashboard : dashboards()) {
    for (const json& panel : dashboard.at("panels")) {
      EXPECT_NE(panel.value("description", ""), "");
      for (const json& target : panel.at("targets")) {
        for (const std::string& family :
             matches(target.at("expr"), R"(\b((?:kafka|tidemark)_\w+?)(?:_bucket)?\{)"))
          used.insert(family);
      }
    }
  }
  std::vector<std::string> families;
  for (const metrics::Definition& family : metrics::catalogue()) families.emplace_back(family.name);
  EXPECT_THAT(used, testing::IsSubsetOf(families));
  families.resize(9);
  EXPECT_THAT(used, testing::IsSupersetOf(families));
}

}  // namespace
}  // namespace tidemark::test
