#include "clients/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "clients/json_walk.hpp"
#include "clients/percent.hpp"
#include "model/lag.hpp"
#include "model/text.hpp"

namespace tidemark::clients {
namespace {

using model::Measure;
using std::chrono::microseconds;

// Keeps times and their differences far from overflow: about 70 years.
constexpr std::int64_t max_microseconds = std::int64_t{1} << 51U;

constexpr std::size_t max_readings = 100'000;

struct BrokerEntry {
  std::string source;
  std::int64_t produce_requests = 0;
  std::int64_t round_trips = 0;
  std::int64_t round_trip_microseconds = 0;
};

struct PartitionEntry {
  std::int64_t number = -1;
  std::int64_t transmitted = 0;
  std::int64_t received = 0;
  std::int64_t committed = -1;
  std::int64_t high_watermark = -1;
  std::int64_t log_start = -1;
  std::string fetch_state;
  bool desired = false;
};

// An empty step matches any key.
bool is_at(JsonPath path, std::initializer_list<std::string_view> steps) {
  return std::ranges::equal(
      path, steps, [](std::string_view key, std::string_view step) { return step.empty() || key == step; });
}

std::optional<model::Offset> known(std::int64_t offset) {
  return offset >= 0 ? std::optional(offset) : std::nullopt;
}

// One value of the document, to be stored in the field that its path names.
class Value {
 public:
  Value(JsonPath path, JsonScalar& scalar) : path_(path), scalar_(scalar) {}

  template <class Field>
  void read(std::string_view key, Field& field) const {
    if (path_.back() != key) return;
    if (!std::holds_alternative<Field>(scalar_)) refuse("has the wrong type");
    field = std::move(std::get<Field>(scalar_));
  }

  void read_count(std::string_view key, std::int64_t& field) const {
    read(key, field);
    if (path_.back() == key && field < 0) refuse("is negative");
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    throw Malformed(fmt::format("\"{}\" {}", path_.back(), reason));
  }

  JsonPath path_;
  JsonScalar& scalar_;
};

class Collector {
 public:
  void scalar(JsonPath path, JsonScalar scalar) {
    const Value value(path, scalar);
    if (path.size() == 1) {
      value.read("name", name_);
      value.read("client_id", report_.client.client_id);
      value.read("type", report_.type);
      value.read_count("ts", now_);
      value.read_count("age", age_);
      value.read_count("msg_cnt", queued_);
    } else if (is_at(path, {"topics", "", "partitions", "", ""})) {
      value.read("partition", partition_.number);
      value.read_count("txmsgs", partition_.transmitted);
      value.read_count("rxmsgs", partition_.received);
      value.read("committed_offset", partition_.committed);
      value.read("hi_offset", partition_.high_watermark);
      value.read("lo_offset", partition_.log_start);
      value.read("fetch_state", partition_.fetch_state);
      value.read("desired", partition_.desired);
    } else if (is_at(path, {"brokers", "", ""})) {
      value.read("source", broker_.source);
    } else if (is_at(path, {"brokers", "", "rtt", ""})) {
      value.read_count("cnt", broker_.round_trips);
      value.read_count("sum", broker_.round_trip_microseconds);
    } else if (is_at(path, {"brokers", "", "req", ""})) {
      value.read_count("Produce", broker_.produce_requests);
    }
  }

  void close(JsonPath path) {
    if (report_.readings.size() > max_readings) throw Malformed("it has more than 100,000 active partitions");
    if (is_at(path, {"topics", "", "partitions", ""})) add_partition(path[1], std::exchange(partition_, {}));
    if (is_at(path, {"brokers", ""})) add_broker(path[1], std::exchange(broker_, {}));
  }

  Report finish(const Sender& sender) && {
    const bool is_producer = report_.type == "producer";
    if (name_.empty() || now_ < 0 || age_ < 0 || (!is_producer && report_.type != "consumer")) {
      throw Malformed(R"(this is not librdkafka's statistics: it lacks "name", "type", "ts" or "age")");
    }
    if (now_ > max_microseconds || age_ > max_microseconds)
      throw Malformed(R"("ts" or "age" is out of range)");
    // The key order is not promised, so both kinds were gathered.
    std::erase_if(report_.readings, [&](const Reading& reading) {
      return is_producer == (reading.measure == Measure::consumed);
    });
    report_.source = statistics_source;
    report_.client.client_id = checked_name(report_.client.client_id, "client_id");
    report_.client.application = sender.application.empty() ? report_.client.client_id : sender.application;
    report_.client.cluster = sender.cluster_id;
    report_.age = microseconds(age_);
    report_.handle = {checked_name(name_, "name"), microseconds(now_ - age_)};
    // The name repeats in every process; the moment of creation does not.
    report_.instance = fmt::format("{} {} {}", now_ - age_, name_, sender.instance);
    if (is_producer) {
      report_.queued = static_cast<double>(queued_);
    } else {
      report_.group = sender.group;
    }
    return std::move(report_);
  }

 private:
  void add_partition(const std::string& key, const PartitionEntry& partition) {
    // Partition -1 repeats records that are counted elsewhere.
    if (partition.number < 0 || partition.number > std::numeric_limits<std::int32_t>::max()) return;
    const std::string topic = checked_name(key, "a topic's name");
    // A revoked partition stays in the document, with its last offsets.
    const bool is_owned =
        partition.desired && partition.fetch_state != "none" && !partition.fetch_state.starts_with("stop");
    const std::string part = std::to_string(partition.number);
    if (partition.transmitted > 0)
      report_.readings.push_back({Measure::sent, topic, static_cast<double>(partition.transmitted), part});
    if (partition.received > 0 || is_owned) {
      report_.readings.push_back({Measure::consumed, topic, static_cast<double>(partition.received), part});
    }
    if (!is_owned) return;
    const model::Partition log{.high_watermark = known(partition.high_watermark),
                               .log_start = known(partition.log_start)};
    report_.owned.push_back({topic, static_cast<std::int32_t>(partition.number),
                             partition.committed >= 0 ? model::lag(partition.committed, log) : std::nullopt});
  }

  // `rtt` covers all request types since the last document. Its mean is credited to the Produce requests
  // among them.
  void add_broker(const std::string& key, const BrokerEntry& broker) {
    if (broker.source == "logical" || broker.produce_requests == 0) return;
    const std::string name = checked_name(key, "a broker's name");
    const auto requests = static_cast<double>(broker.produce_requests);
    const bool has_samples = broker.round_trips > 0;
    const double mean_seconds = has_samples ? static_cast<double>(broker.round_trip_microseconds) /
                                                  static_cast<double>(broker.round_trips) / 1e6
                                            : 0;
    report_.readings.push_back({Measure::requests, "", requests, name, has_samples ? 1.0 : 0.0});
    report_.readings.push_back({Measure::request_seconds, "", requests, name, mean_seconds});
  }

  Report report_;
  std::string name_;
  std::int64_t now_ = -1;
  std::int64_t age_ = -1;
  std::int64_t queued_ = 0;
  BrokerEntry broker_;
  PartitionEntry partition_;
};

}  // namespace

Sender parse_sender(std::string_view query) {
  Sender sender;
  const std::map<std::string_view, std::string*> fields = {{"application", &sender.application},
                                                           {"group", &sender.group},
                                                           {"instance", &sender.instance},
                                                           {"cluster_id", &sender.cluster_id}};
  for (const auto& [name, value] : parse_query(query)) {
    const auto field = fields.find(model::lower_case(name));
    if (field == fields.end()) {
      throw Malformed(model::named("unknown parameter", name.substr(0, 40)) +
                      "; use application, group, instance or cluster_id");
    }
    *field->second = checked_name(value, name);
  }
  return sender;
}

Report parse_statistics(std::string_view document, const Sender& sender) {
  Collector collector;
  try {
    walk_json(document, {[&](JsonPath path, JsonScalar value) { collector.scalar(path, std::move(value)); },
                         [&](JsonPath path) { collector.close(path); }});
  } catch (const Malformed& error) {
    if (!std::string_view(error.what()).starts_with("invalid JSON")) throw;
    throw Malformed(fmt::format(
        "{}; librdkafka does not escape quotes or backslashes in client.id and topic names", error.what()));
  }
  return std::move(collector).finish(sender);
}

}  // namespace tidemark::clients
