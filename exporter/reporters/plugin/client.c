#include "client.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int64_t clock_us(clockid_t clock) {
  struct timespec now;
  (void)clock_gettime(clock, &now);
  return ((int64_t)now.tv_sec * 1000000) + (now.tv_nsec / 1000);
}

int64_t monotonic_us(void) { return clock_us(CLOCK_MONOTONIC); }

static void read_property(const struct host* host, const rd_kafka_conf_t* conf, const char* property,
                          char value[static name_capacity]) {
  size_t size = name_capacity;
  if (host->conf_get(conf, property, value, &size) != RD_KAFKA_CONF_OK) value[0] = '\0';
  value[name_capacity - 1] = '\0';
}

struct client* client_new(const struct host* host, rd_kafka_t* handle, const rd_kafka_conf_t* conf) {
  const int64_t created_us = monotonic_us();
  struct client* client = calloc(1, sizeof *client);
  if (client == NULL) return NULL;
  client->host = *host;
  client->is_producer = host->type(handle) == RD_KAFKA_PRODUCER;
  client->process = getpid();
  client->created_us = created_us;
  read_property(host, conf, "client.id", client->client_id);
  read_property(host, conf, "group.id", client->group);

  static atomic_uint serial;
  char machine[65] = "";
  (void)gethostname(machine, sizeof machine - 1);
  (void)snprintf(client->instance, sizeof client->instance, "%s/%d/%u/%" PRId64, machine, client->process,
                 atomic_fetch_add(&serial, 1), clock_us(CLOCK_REALTIME));
  return client;
}

void client_free(struct client* client) {
  tallies_free(&client->topics);
  tallies_free(&client->errors);
  free(client);
}

void client_ask_handle(struct client* client) {
  rd_kafka_t* handle = client->handle;
  if (handle == NULL || client->cluster_id[0] != '\0') return;
  (void)snprintf(client->handle_name, name_capacity, "%s", client->host.name(handle));
  char* id = client->host.clusterid(handle, 0);
  if (id == NULL) return;
  (void)snprintf(client->cluster_id, name_capacity, "%s", id);
  client->host.mem_free(handle, id);
}

void client_count_failures(struct client* client, struct tally* topic, rd_kafka_resp_err_t error,
                           uint64_t count) {
  count_add(&topic->failed, count);
  struct tally* cause = tallies_find(&client->errors, client->host.err2name(error));
  if (cause != NULL) count_add(&cause->failed, count);
}

void client_fail_queued(struct client* client) {
  for (size_t i = 0; i < tally_buckets; ++i) {
    for (struct tally* topic = atomic_load(&client->topics.buckets[i]); topic != NULL; topic = topic->next) {
      const uint64_t lost = tally_unresolved(topic);
      if (lost > 0) client_count_failures(client, topic, RD_KAFKA_RESP_ERR__DESTROY, lost);
    }
  }
}
