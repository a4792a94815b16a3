// What the clients have reported, added up over their instances.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include "model/types.hpp"

namespace tidemark::model {

enum class Measure : std::uint8_t {
  // By topic.
  sent,
  failed,
  consumed,
  // By error.
  errors,
  // For the client as a whole.
  retried,
  requests,
  request_seconds,
  commits,
  commit_seconds,
  commits_failed,
};

// Instances that share all of this are added together.
struct ClientName {
  std::string cluster;
  std::string application;
  std::string client_id;

  auto operator<=>(const ClientName&) const = default;
};

struct CounterKey {
  Measure measure{};
  ClientName client;
  // Empty for a producer.
  std::string group;
  // The topic or the error, where the measure has one.
  std::string subject;

  auto operator<=>(const CounterKey&) const = default;
};

struct Counter {
  double total = 0;
  // Within the rate window.
  double recent = 0;
  std::optional<double> per_second;
};

struct RoundTrips {
  double count = 0;
  double seconds = 0;
};

struct GroupTopic {
  std::string cluster;
  std::string group;
  std::string topic;

  auto operator<=>(const GroupTopic&) const = default;
};

struct Totals {
  std::map<CounterKey, Counter> counters;
  std::map<ClientName, double> queued;
  // By client, type and source.
  std::map<std::tuple<ClientName, std::string, std::string>, std::size_t> instances;
  std::map<GroupTopic, double> consumed_per_second;
  // By partition.
  std::map<std::pair<GroupTopic, std::int32_t>, Offset> lag;
  // Documents received, by result.
  std::map<std::string_view, std::uint64_t> reports;
  // What clients that tell only a mean add to the rate window, under `requests` or `commits`.
  std::map<CounterKey, RoundTrips> own_means;
};

// Adds what is known by client, which leaves out the groups' lag and rates.
void add_clients(Totals& sum, const Totals& more,
                 const std::function<std::string(const std::string&)>& rename_cluster);

}  // namespace tidemark::model
