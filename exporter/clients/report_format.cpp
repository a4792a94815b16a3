#include "clients/report_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "clients/json_walk.hpp"
#include "clients/percent.hpp"
#include "model/text.hpp"

namespace tidemark::clients {
namespace {

using model::Measure;
using nlohmann::json;

constexpr std::size_t max_values = 500'000;
// The largest integer that every JSON library keeps exact.
constexpr double max_count = 9'007'199'254'740'991;
constexpr double max_age_ms = 2e12;

// A JSON object, with its place in the document for messages. Unknown keys are for later versions to give
// meaning to.
class Object {
 public:
  Object(const json& value, std::string place, bool percent_encoded)
      : value_(value), place_(std::move(place)), percent_encoded_(percent_encoded) {
    if (!value.is_object()) throw Malformed(fmt::format("{} must be an object", place_));
  }

  [[nodiscard]] bool has(const char* key) const { return value_.contains(key) && !value_[key].is_null(); }

  [[nodiscard]] double number(const char* key, double most = max_count) const {
    const double value = field(key, &json::is_number, "a number").get<double>();
    if (value < 0 || value > most) refuse(key, fmt::format("between 0 and {:.0f}", most));
    return value;
  }

  [[nodiscard]] std::string name(const char* key) const {
    std::string text = field(key, &json::is_string, "a string").get<std::string>();
    return checked_name(percent_encoded_ ? percent_decode(text) : text, place_of(key));
  }

  [[nodiscard]] std::string optional_name(const char* key) const { return has(key) ? name(key) : ""; }

  [[nodiscard]] std::string one_of(const char* key, std::initializer_list<std::string_view> choices) const {
    std::string choice = model::lower_case(name(key));
    if (std::ranges::find(choices, choice) != choices.end()) return choice;
    std::string listed;
    for (const std::string_view each : choices)
      listed += fmt::format("{}\"{}\"", listed.empty() ? "" : " or ", each);
    refuse(key, listed);
  }

  [[nodiscard]] bool flag(const char* key) const {
    return has(key) && field(key, &json::is_boolean, "true or false").get<bool>();
  }

  [[nodiscard]] Object object(const char* key) const {
    return {value_[key], place_of(key), percent_encoded_};
  }

  // Empty when the key is absent.
  [[nodiscard]] std::vector<Object> objects(const char* key) const {
    std::vector<Object> items;
    if (!has(key)) return items;
    for (const json& item : field(key, &json::is_array, "an array")) {
      items.emplace_back(item, fmt::format("{}[{}]", place_of(key), items.size()), percent_encoded_);
    }
    return items;
  }

  [[noreturn]] void refuse(const char* key, std::string_view expected) const {
    throw Malformed(fmt::format("{} must be {}", place_of(key), expected));
  }

 private:
  [[nodiscard]] std::string place_of(const char* key) const { return fmt::format("{}.{}", place_, key); }

  [[nodiscard]] const json& field(const char* key, bool (json::*is_right)() const noexcept,
                                  std::string_view expected) const {
    if (!has(key) || !(value_[key].*is_right)()) refuse(key, expected);
    return value_[key];
  }

  const json& value_;
  std::string place_;
  bool percent_encoded_;
};

void read_count(const Object& object, const char* key, Measure measure, const std::string& subject,
                Report& report) {
  if (object.has(key)) report.readings.push_back({measure, subject, object.number(key)});
}

void read_round_trips(const Object& client, const char* key, Measure count, Measure seconds, Report& report) {
  if (!client.has(key)) return;
  const Object trips = client.object(key);
  report.readings.push_back({count, "", trips.number("count")});
  report.readings.push_back({seconds, "", trips.number("total_us"), "", 1e-6});
}

void read_own_mean(const Object& client, const char* key, Report& report) {
  if (!client.has(key)) return;
  const Object mean = client.object(key);
  report.latency = {mean.number("avg_ms") / 1000, mean.has("per_second") ? mean.number("per_second") : 1};
}

void read_producer(const Object& client, Report& report) {
  for (const Object& topic : client.objects("topics")) {
    const std::string name = topic.name("name");
    report.readings.push_back({Measure::sent, name, topic.number("sent")});
    read_count(topic, "failed", Measure::failed, name, report);
  }
  for (const Object& error : client.objects("errors")) {
    report.readings.push_back({Measure::errors, error.name("name"), error.number("count")});
  }
  read_count(client, "retried", Measure::retried, "", report);
  read_round_trips(client, "requests", Measure::requests, Measure::request_seconds, report);
  read_own_mean(client, "request_latency", report);
  if (client.has("queued")) report.queued = client.number("queued");
}

void read_consumer(const Object& client, Report& report) {
  report.group = client.optional_name("group");
  for (const Object& topic : client.objects("topics")) {
    report.readings.push_back({Measure::consumed, topic.name("name"), topic.number("consumed")});
  }
  read_round_trips(client, "commits", Measure::commits, Measure::commit_seconds, report);
  read_own_mean(client, "commit_latency", report);
  read_count(client, "commits_failed", Measure::commits_failed, "", report);
}

void require_unique(const Object& client, const std::vector<Reading>& readings) {
  std::set<std::pair<Measure, std::string_view>> seen;
  for (const Reading& reading : readings) {
    if (seen.emplace(reading.measure, reading.subject).second) continue;
    client.refuse(reading.measure == Measure::errors ? "errors" : "topics", "a list with each name once");
  }
}

Report read_client(const Object& document, const Object& client) {
  Report report{
      .client = {client.optional_name("cluster_id"), document.name("application"), client.name("client_id")},
      .source = document.has("source") ? document.one_of("source", {"plugin", "java", "custom"}) : "custom",
      .type = client.one_of("type", {"producer", "consumer"}),
      .instance = client.name("instance"),
      .age = std::chrono::milliseconds(static_cast<std::int64_t>(client.number("age_ms", max_age_ms))),
      .closed = client.flag("closed"),
  };
  if (report.instance.empty()) client.refuse("instance", "a name that no other client has");
  if (client.has("librdkafka")) {
    const Object handle = client.object("librdkafka");
    report.handle = {handle.name("name"),
                     std::chrono::microseconds(static_cast<std::int64_t>(handle.number("created_us")))};
  }
  if (report.type == "producer") {
    read_producer(client, report);
  } else {
    read_consumer(client, report);
  }
  require_unique(client, report.readings);
  return report;
}

// A tree takes many times the memory of its text, so the limits are checked before one is built.
json parse_within_limits(std::string_view document) {
  std::size_t values = 0;
  const auto count = [&](JsonPath /*path*/) {
    if (++values > max_values) throw Malformed("the JSON has more than 500,000 values");
  };
  walk_json(document, {[&](JsonPath path, const JsonScalar& /*value*/) { count(path); }, count});
  return json::parse(document);
}

}  // namespace

std::vector<Report> parse_reports(std::string_view document) {
  const json root = parse_within_limits(document);
  const Object plain(root, "report", false);
  if (plain.number("version") != 1) plain.refuse("version", "1, the only version that this exporter reads");
  const bool percent_encoded =
      plain.has("encoding") && plain.one_of("encoding", {"plain", "percent"}) == "percent";

  const Object top(root, "report", percent_encoded);
  if (!top.has("clients")) top.refuse("clients", "an array");
  std::vector<Report> reports;
  for (const Object& client : top.objects("clients")) reports.push_back(read_client(top, client));
  return reports;
}

}  // namespace tidemark::clients
