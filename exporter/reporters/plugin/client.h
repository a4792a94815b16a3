// What the plugin knows of one librdkafka client.
#pragma once

#include <sys/types.h>

#include "host.h"
#include "tally.h"

// The exporter refuses a longer name.
enum { name_capacity = 1025 };

struct client {
  struct host host;
  bool is_producer;
  pid_t process;
  int64_t created_us;
  char instance[128];

  char client_id[name_capacity];
  char group[name_capacity];

  // Written by the hooks.
  struct tallies topics;
  struct tallies errors;
  // Of Produce in a producer, and of OffsetCommit in a consumer.
  count_t round_trips;
  count_t round_trip_us;
  count_t commits_failed;
  // Set only while the handle may be called.
  _Atomic(rd_kafka_t*) handle;

  // Under the sender's lock.
  struct client* next;
  bool closed;
  // Empty until librdkafka has finished making the client.
  char handle_name[name_capacity];
  char cluster_id[name_capacity];
};

int64_t monotonic_us(void);

// NULL when out of memory.
struct client* client_new(const struct host* host, rd_kafka_t* handle, const rd_kafka_conf_t* conf);
void client_free(struct client* client);

// Fills in the handle's name and the cluster's id, once they are known. Never waits for a broker.
void client_ask_handle(struct client* client);
