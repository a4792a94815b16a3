#include "views/page.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "model/diagnosis.hpp"
#include "support/files.hpp"
#include "support/observations.hpp"
#include "support/process.hpp"
#include "views/json.hpp"
#include "views/terminal.hpp"

namespace tidemark::views {
namespace {

using testing::HasSubstr;
using testing::Not;

// Each group lags one record more than the one before it.
Status status_with(const std::vector<std::string>& names, const model::Policies& policies = {}) {
  model::Observation observation = test::orders({}, {5000});
  const model::Group pattern = observation.groups[0];
  observation.groups.clear();
  for (const std::string& name : names) {
    model::Group& group = observation.groups.emplace_back(pattern);
    group.name = name;
    group.commits = {{0, 5000 - static_cast<model::Offset>(observation.groups.size())}};
  }
  model::History history;
  return {.clusters = {{.up = true}},
          .snapshots = {std::make_shared<const model::Snapshot>(
              advance(history, observation, {.policies = policies}, {}))},
          .metrics_path = "/metrics"};
}

std::vector<std::string> many_names() {
  std::vector<std::string> names(2000);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("group-{:04}", i);
  return names;
}

TEST(Views, OfTwoThousandGroupsThePageShowsTheWorstAndSearchFindsTheRest) {
  const Status status = status_with(many_names());

  const std::string html = status_page(status, {}).html;

  EXPECT_LT(html.size(), 40'000);
  EXPECT_LT(html.find(">group-1999<"), html.find(">group-1950<"));
  EXPECT_THAT(html, Not(HasSubstr("group-1949")));
  EXPECT_THAT(html, HasSubstr("the first 50 of 2,000"));
  EXPECT_EQ(test::occurrences(status_page(status, {.search = "UP-000"}).html, ">group-"), 10);
}

TEST(Views, AGroupPastItsToleranceComesFirstAndASilencedOneLast) {
  const model::GroupPolicy strict{.max_lag = 0};
  const model::GroupPolicy silenced{.alert = false};
  const auto policy_of = [&](std::string_view name) {
    if (name == "group-1999") return &silenced;
    return name == "group-0000" ? &strict : nullptr;
  };
  const Status status = status_with(many_names(), {.of_group = policy_of});

  const auto groups =
      nlohmann::json::parse(groups_as_json(status, select_groups(status, {}), false))["groups"];

  ASSERT_EQ(groups.size(), 2000);
  EXPECT_EQ(groups[0]["name"], "group-0000");
  EXPECT_EQ(groups[0]["standing"], "past_tolerance");
  EXPECT_EQ(groups[1]["name"], "group-1998");
  EXPECT_EQ(groups[1]["standing"], "behind");
  EXPECT_EQ(groups[1]["lag_records"], 1999);
  EXPECT_EQ(groups[1]["consumed_per_second"], nullptr);
  EXPECT_EQ(groups[1999]["name"], "group-1999");
}

TEST(Views, AnyNameStaysTextInEachOfThem) {
  const std::string name = "<b a='\">&{}\x1b[2J\r\n\x7f\xC2\x9B\xff";
  const Status status = status_with({name});
  const auto groups = select_groups(status, {});
  const auto is_plain = [](const std::string& text) { return RE2::FullMatch(text, "[ -~\n]*"); };

  for (const Query& query :
       {Query{}, Query{.search = name}, Query{.group = name}, Query{.group = name + "?"}}) {
    const Page page = status_page(status, query);
    EXPECT_EQ(page.is_found, query.group != name + "?");
    EXPECT_THAT(page.html, Not(HasSubstr("<b a")));
  }
  EXPECT_THAT(runbook_page(status, name).html, Not(HasSubstr("<b a")));
  EXPECT_TRUE(is_plain(group_as_text(status, groups[0], {})));
  EXPECT_EQ(test::occurrences(groups_as_text(status, groups, {}), "\n"), 2);
  const std::string json = groups_as_json(status, groups, true);
  EXPECT_TRUE(is_plain(json));
  const std::string listed = nlohmann::json::parse(json)["groups"][0]["name"];
  EXPECT_EQ(select_groups(status, {.group = listed}).size(), 1);
}

TEST(Views, EachCauseHasItsRunbookAndEachLinkInOneLeadsToAnother) {
  const Status status = status_with({});
  for (int cause = 0; cause <= static_cast<int>(model::Cause::records_lost); ++cause)
    EXPECT_TRUE(runbook_page(status, std::string(runbook_for(static_cast<model::Cause>(cause)))).is_found)
        << cause;
  for (const auto& path : test::source_files("docs/runbooks", ".md")) {
    const std::string html = runbook_page(status, path.stem()).html;
    const std::size_t article = html.find("<article>");
    ASSERT_NE(article, std::string::npos) << path;
    re2::StringPiece rest(html.data() + article, html.size() - article);
    for (std::string link; RE2::FindAndConsume(&rest, R"re(href="([^"]*)")re", &link);)
      EXPECT_TRUE(link.starts_with("?runbook=") && runbook_page(status, link.substr(9)).is_found)
          << path << link;
  }
}

}  // namespace
}  // namespace tidemark::views
