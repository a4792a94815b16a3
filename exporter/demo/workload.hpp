// The reference workload: a to-do service with four topics and three consumer groups.
#pragma once

#include <array>
#include <stop_token>

#include "rdkafka/client.hpp"

namespace tidemark::demo {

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

// Both run until asked to stop, and then close their client.
void produce_events(rdkafka::Properties properties, const std::stop_token& stop);
void consume_events(rdkafka::Properties properties, const Service& service, const std::stop_token& stop);

}  // namespace tidemark::demo
