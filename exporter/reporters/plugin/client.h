// What the plugin knows of one librdkafka client.
#pragma once

#include <sys/types.h>

#include "host.h"
#include "tally.h"

// The exporter refuses a longer name.
enum { name_capacity = 1025 };
enum { shortcut_bits = 8 };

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
  // To a producer's topics, by a hash of their handle's address.
  _Atomic(struct tally*) shortcuts[1 << shortcut_bits];
  struct tallies errors;
  // Of Produce in a producer, and of OffsetCommit in a consumer.
  count_t round_trips;
  count_t round_trip_us;
  count_t commits_failed;

  // Under the sender's lock.
  struct client* next;
  // Set only while it may be called.
  rd_kafka_t* handle;
  enum { report_never, report_now, report_when_due } reports;
  bool closed;
  // Empty until librdkafka has finished making the client.
  char handle_name[name_capacity];
  char cluster_id[name_capacity];
};

int64_t monotonic_us(void);

// NULL when out of memory.
struct client* client_new(const struct host* host, rd_kafka_t* handle, const rd_kafka_conf_t* conf);
void client_free(struct client* client);

void client_count_failures(struct client* client, struct tally* topic, rd_kafka_resp_err_t error,
                           uint64_t count);
// Records that are still queued at the end are lost, and librdkafka tells no hook of most of them.
void client_fail_queued(struct client* client);

// Fills in the handle's name and the cluster's id, once they are known. Never waits for a broker.
void client_ask_handle(struct client* client);
