#include "metrics/catalogue.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "model/api.hpp"
#include "model/health.hpp"
#include "model/membership.hpp"
#include "support/files.hpp"

namespace tidemark::metrics {
namespace {

std::string reference() { return test::read_file(test::source_path("docs/metrics.md")); }

TEST(Catalogue, IsInTheOrderOfItsEnumAndNamesCountersAsSuch) {
  ASSERT_EQ(catalogue().size(), static_cast<std::size_t>(Family::count));
  for (const Definition& entry : catalogue()) {
    EXPECT_EQ(&definition(entry.family), &entry) << entry.name;
    EXPECT_EQ(entry.name.ends_with("_total"), entry.type == Type::counter) << entry.name;
  }
}

TEST(Catalogue, IsWhatTheReferenceLists) {
  std::vector<std::string> expected;
  for (const Definition& entry : catalogue()) {
    expected.push_back(fmt::format("| `{}` | {} | {} | {} |", entry.name, name(entry.type),
                                   fmt::join(entry.labels, ", "), entry.help));
  }
  std::vector<std::string> rows;
  std::istringstream page(reference());
  for (std::string line; std::getline(page, line);) {
    const auto is_of_type = [&](Type type) {
      return line.find(fmt::format("` | {} | ", name(type))) != std::string::npos;
    };
    if (is_of_type(Type::gauge) || is_of_type(Type::counter) || is_of_type(Type::summary) ||
        is_of_type(Type::histogram))
      rows.push_back(line);
  }
  EXPECT_THAT(rows, testing::UnorderedElementsAreArray(expected));
}

TEST(Catalogue, TheReferenceListsEveryApiAndCollector) {
  const std::string page = reference();
  for (std::int16_t key = 0; key < 128; ++key)
    EXPECT_THAT(page, testing::HasSubstr(fmt::format("`{}`", name(model::ApiKey{key}))));
  for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(model::Collector::probe); ++i) {
    EXPECT_THAT(page, testing::HasSubstr(fmt::format("`{}`", name(model::Collector{i}))));
  }
}

TEST(Catalogue, TheReferenceListsEveryTypeAndStateOfAGroup) {
  for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(model::GroupType::other); ++i)
    EXPECT_THAT(reference(), testing::HasSubstr(fmt::format("`{}`", name(model::GroupType{i}))));
  for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(model::GroupState::unknown); ++i)
    EXPECT_THAT(reference(), testing::HasSubstr(fmt::format("`{}`", name(model::GroupState{i}))));
}

TEST(Selection, NeedsOnlyWhatItsFamiliesDo) {
  const model::Needs needs =
      Selection([](const Definition& entry) { return entry.name == "kafka_consumergroup_lag"; }).needs();
  using enum model::Need;
  for (const auto need : {groups, commits, high_watermarks}) EXPECT_TRUE(needs.has(need));
  for (const auto need : {members, log_starts, time_lag, sizes, settings}) EXPECT_FALSE(needs.has(need));
}

}  // namespace
}  // namespace tidemark::metrics
