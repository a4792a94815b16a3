// What one client instance says of itself, in either format.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "model/totals.hpp"

namespace tidemark::clients {

inline constexpr std::size_t max_document_bytes = std::size_t{32} << 20U;
inline constexpr std::string_view statistics_source = "statistics";

// The message is for the sender, and says what is wrong where.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A cumulative count. When it falls, it has started again from 0.
struct Reading {
  model::Measure measure{};
  std::string subject;
  double value = 0;
  // Tells apart counts that start again on their own, such as one topic's partitions.
  std::string part;
  // What each unit of growth since the last report is worth.
  double weight = 1;
};

struct PartitionLag {
  std::string topic;
  std::int32_t partition = 0;
  // None while the client owns the partition and cannot tell.
  std::optional<model::Offset> records;
};

// A librdkafka handle, as both its statistics and the plugin see it.
struct Handle {
  std::string name;
  // On the monotonic clock of the client's machine.
  std::chrono::microseconds created{};
};

// A mean round trip that the client works out itself, over a window of its own.
struct OwnMean {
  double seconds = 0;
  // Its weight beside other instances'.
  double per_second = 1;
};

struct Report {
  model::ClientName client;
  std::string source;
  std::string type;
  std::string group;
  // The same in every report of one client, and never used by another.
  std::string instance;
  model::Duration age{};
  bool closed = false;
  std::optional<Handle> handle;
  std::vector<Reading> readings;
  std::optional<double> queued;
  std::vector<PartitionLag> owned;
  // Of Produce requests or of commits, where the client has no count and sum of them.
  std::optional<OwnMean> latency;
};

// Throws Malformed if the name is too long to be a label.
inline std::string checked_name(std::string name, std::string_view what) {
  if (name.size() > model::max_label_bytes) throw Malformed(std::string(what) + " is longer than 1024 bytes");
  return name;
}

}  // namespace tidemark::clients
