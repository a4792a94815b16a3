// Any bytes as a label, through both writers. text_test.cpp shows that `to_text` gives valid UTF-8.
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

#include "metrics/live_part.hpp"
#include "metrics/text_writer.hpp"
#include "model/text.hpp"
#include "support/scrape.hpp"

namespace tidemark::metrics {
namespace {

// Short, and rich in what the format gives meaning to, so that a wrong escape makes two of them alike.
std::set<std::string> awkward_names() {
  constexpr auto pieces = std::to_array<std::string_view>(
      {"\\", "\"", "\n", "n", "\r", " ", ",", "}", "=", "#", "é", "\uFFFD", "FF", "\xFF", {"\0", 1}});
  std::mt19937 random(11);
  std::set<std::string> names;
  while (names.size() < 3000) {
    std::string name;
    for (auto count = 1 + (random() % 5); count > 0; --count) {
      if (random() % 4 == 0) {
        name += static_cast<char>(random());
      } else {
        name += pieces.at(random() % pieces.size());
      }
    }
    names.insert(name);
  }
  return names;
}

// Each group's lag is its place among the names. A scrape with a series twice does not parse.
void expect_each_name_back(const std::set<std::string>& names, std::string text) {
  const auto lags = test::Scrape(std::move(text)).find("kafka_consumer_lag");
  ASSERT_EQ(lags.size(), names.size());
  const std::vector<std::string> by_place(names.begin(), names.end());
  for (const test::Series& lag : lags)
    ASSERT_EQ(lag.labels.at("consumergroup"),
              model::to_text(by_place.at(static_cast<std::size_t>(lag.value))));
}

TEST(Labels, OfASnapshotParseBackAsTheirText) {
  const std::set<std::string> names = awkward_names();
  std::string text;
  TextWriter out([&](std::string_view chunk) { text += chunk; });
  out.begin(Family::consumer_lag);
  for (model::Offset place = 0; const std::string& name : names) {
    out.select("", {name, "orders"});
    out.sample(place++, 0);
  }
  out.flush();
  expect_each_name_back(names, text);
}

TEST(Labels, OfClientsParseBackAsTheSameText) {
  const std::set<std::string> names = awkward_names();
  LiveFacts facts;
  for (model::Offset place = 0; const std::string& name : names)
    facts.clients.lag[{{"", name, "orders"}, 0}] = place++;
  expect_each_name_back(names, write_live(facts, {}, {}, {}));
}

}  // namespace
}  // namespace tidemark::metrics
