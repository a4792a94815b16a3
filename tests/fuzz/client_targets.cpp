// Targets for what clients send. Each line of the input is a document, and they reach one ledger in turn.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>

#include "clients/ledger.hpp"
#include "clients/report_format.hpp"
#include "clients/statistics.hpp"
#include "fuzz/target.hpp"

namespace tidemark::fuzz {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void require_amounts(const model::Totals& totals) {
  const auto require_amount = [](double value) {
    require(std::isfinite(value) && value >= 0, "a total is finite and not negative");
  };
  for (const auto& [key, counter] : totals.counters) {
    for (const double value : {counter.total, counter.recent, counter.per_second.value_or(0)})
      require_amount(value);
  }
  for (const auto& [key, trips] : totals.own_means) require_amount(trips.seconds / trips.count);
  for (const auto& [key, records] : totals.queued) require_amount(records);
  for (const auto& [key, records] : totals.lag) require(records >= 0, "no lag is negative");
}

// An empty line lets time pass.
void add_up(std::string_view lines,
            const std::function<std::vector<clients::Report>(std::string_view)>& parse) {
  model::Instant now{std::chrono::hours(1)};
  clients::Ledger ledger({}, now);
  while (!lines.empty()) {
    const std::string_view document = take_line(lines);
    now += std::chrono::seconds(document.empty() ? 50 : 5);
    if (!document.empty()) ledger.add(parse(document), now);
    require_amounts(ledger.totals(now));
  }
}

// The first line is the query string.
void try_statistics(std::string_view input) {
  const clients::Sender sender = clients::parse_sender(take_line(input));
  add_up(input, [&](std::string_view line) { return std::vector{clients::parse_statistics(line, sender)}; });
}

void try_reports(std::string_view input) { add_up(input, clients::parse_reports); }

// Only the keys that are read, so that most changes to it matter.
std::string brief_statistics(std::string_view type, std::int64_t age, std::int64_t count) {
  return fmt::format(
      R"({{"name":"rdkafka#{0}-1","client_id":"c","type":"{0}","ts":{1},"age":{1},"msg_cnt":{2},)"
      R"("brokers":{{"b":{{"source":"learned","rtt":{{"cnt":1,"sum":{2}}},"req":{{"Produce":{2}}}}}}},)"
      R"("topics":{{"t":{{"partitions":{{"0":{{"partition":0,"txmsgs":{2},"rxmsgs":{2},"committed_offset":1,)"
      R"("hi_offset":{2},"lo_offset":0,"fetch_state":"active","desired":true}}}}}}}}}})"
      "\n",
      type, age, count);
}

std::vector<std::string> statistics_seeds() {
  const std::string query = "application=sh%6Fp&group=a+b&instance=1&cluster_id=c\n";
  std::vector<std::string> seeds;
  for (const std::string_view type : {"producer", "consumer"}) {
    for (const std::int64_t count : {std::int64_t{90}, INT64_MAX})
      seeds.push_back(query + brief_statistics(type, 1'000'000, 5) +
                      brief_statistics(type, 6'000'000, count));
  }
  const std::filesystem::directory_iterator real(TIDEMARK_SOURCE_DIR "/tests/data/statistics");
  for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(real), end(real))) {
    if (file.filename().string().find("-bad-") != std::string::npos) continue;
    std::ifstream in(file);
    seeds.push_back(query + std::string(std::istreambuf_iterator(in), {}));
  }
  return seeds;
}

std::string report_of(std::string_view own_keys, std::int64_t age, std::int64_t count) {
  return fmt::format(
      R"({{"version":1,"application":"sh%6Fp","encoding":"percent","source":"plugin","clients":[{{{0},)"
      R"("instance":"i","client_id":"c","age_ms":{1},"librdkafka":{{"name":"n","created_us":{2}}},)"
      R"("topics":[{{"name":"t","sent":{2},"failed":1,"consumed":{2}}}]}}]}})"
      "\n",
      own_keys, age, count);
}

std::vector<std::string> report_seeds() {
  constexpr std::int64_t oldest_ms = 2'000'000'000'000;
  constexpr std::int64_t greatest_count = (std::int64_t{1} << 53U) - 1;
  std::vector<std::string> seeds;
  for (const std::string_view keys : {
           R"("type":"producer","errors":[{"name":"E","count":1}],"retried":2,"queued":4)",
           R"("type":"producer","requests":{"count":2,"total_us":7},"request_latency":{"avg_ms":1.5})",
           R"("type":"consumer","group":"g","commits":{"count":2,"total_us":9},"commits_failed":0)",
           R"("type":"consumer","cluster_id":"k","closed":true,"commit_latency":{"avg_ms":2,"per_second":3})",
       }) {
    seeds.push_back(report_of(keys, 1000, 5) + report_of(keys, 6000, 90) + "\n\n\n");
    seeds.push_back(report_of(keys, 0, greatest_count) + report_of(keys, oldest_ms, 0));
  }
  return seeds;
}

}  // namespace

std::vector<Target> client_targets() {
  return {{"statistics", try_statistics, statistics_seeds()}, {"reports", try_reports, report_seeds()}};
}

}  // namespace tidemark::fuzz
