// The reference workload: a to-do service with four topics and three consumer groups.
#pragma once

#include <array>
#include <atomic>
#include <stop_token>

#include "rdkafka/client.hpp"

namespace tidemark::demo {

inline constexpr int partition_count = 3;

struct Stream {
  const char* topic;
  int events_per_second;
};

inline constexpr std::array<Stream, 4> streams = {{
    {"task.created", 100},
    {"task.updated", 200},
    {"task.deleted", 50},
    {"task.completed", 150},
}};

struct Service {
  const char* client_id;
  const char* group;
};

inline constexpr std::array<Service, 3> consumers = {{
    {"todo-app-consumer", "todo-app-consumer-group"},
    {"todo-app-analytics", "todo-app-analytics-group"},
    {"todo-app-backup", "todo-app-backup-group"},
}};

// What goes wrong, for as long as it is the current one.
enum class Trouble : std::uint8_t {
  none,
  // The analytics service stops reading task.updated.
  lag,
  // The main consumer takes three seconds over each task.created event, many at a time.
  delay,
  // Every tenth task.created event is stamped a day ahead, which Kafka 4 rejects.
  errors,
  // No more task.completed events are sent.
  drop,
};

// Both run until asked to stop, and then close their client.
void produce_events(rdkafka::Properties properties, const std::atomic<Trouble>& trouble,
                    const std::stop_token& stop);
void consume_events(rdkafka::Properties properties, const Service& service,
                    const std::atomic<Trouble>& trouble, const std::stop_token& stop);

}  // namespace tidemark::demo
