#include "hooks.h"

#include <string.h>

#include "sender.h"

enum { api_produce = 0, api_offset_commit = 8 };

static _Thread_local bool is_broker_thread;

// The record that this thread offered last. Valid only until its produce call returns.
static _Thread_local struct {
  const struct client* client;
  int64_t client_created_us;
  struct tally* topic;
  // Counted from 1, and 0 before the thread's first record.
  unsigned thread_number;
} last_offered;

static struct tally* topic_of(struct client* client, const rd_kafka_message_t* message) {
  return message->rkt != NULL ? tallies_find(&client->topics, client->host.topic_name(message->rkt)) : NULL;
}

static _Atomic(struct tally*)* shortcut_for(struct client* client, const rd_kafka_topic_t* handle) {
  const uint64_t hash = (uint64_t)(uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15);
  return &client->shortcuts[hash >> (64 - shortcut_bits)];
}

// A freed handle's address may now be another topic's, so the name decides, and the shortcut is put right.
static struct tally* topic_of_offered(struct client* client, const rd_kafka_message_t* message) {
  if (message->rkt == NULL) return NULL;
  _Atomic(struct tally*)* shortcut = shortcut_for(client, message->rkt);
  const char* name = client->host.topic_name(message->rkt);
  struct tally* topic = atomic_load(shortcut);
  if (topic != NULL && atomic_load(&topic->handle) == message->rkt && strcmp(topic->name, name) == 0)
    return topic;
  topic = tallies_find(&client->topics, name);
  if (topic != NULL) atomic_store(&topic->handle, message->rkt);
  atomic_store(shortcut, topic);
  return topic;
}

// The record has kept its handle alive since it was offered, so here the address is enough. Reading the name
// would take the handle's cache line away from the producing threads.
static struct tally* topic_of_resolved(struct client* client, const rd_kafka_message_t* message) {
  struct tally* topic = atomic_load(shortcut_for(client, message->rkt));
  return topic != NULL && atomic_load(&topic->handle) == message->rkt ? topic : topic_of(client, message);
}

static rd_kafka_resp_err_t on_send(rd_kafka_t* handle, rd_kafka_message_t* message, void* opaque) {
  struct client* client = opaque;
  struct tally* topic = topic_of_offered(client, message);
  last_offered.client = client;
  last_offered.client_created_us = client->created_us;
  last_offered.topic = topic;
  static atomic_uint threads_seen;
  unsigned thread = last_offered.thread_number;
  if (thread == 0) thread = last_offered.thread_number = atomic_fetch_add(&threads_seen, 1) + 1;
  if (topic != NULL) count_add(&topic->lanes[thread % tally_lanes].accepted, 1);
  return HOOK_DONE;
}

// When rd_kafka_produce_batch refuses a record at once, it passes the application's own struct, whose topic
// may be anything. Apart from a purge, that is the only result that arrives on the thread that produced.
static bool is_refused_at_once(const struct client* client, const rd_kafka_message_t* message) {
  return message->err != RD_KAFKA_RESP_ERR_NO_ERROR && message->err != RD_KAFKA_RESP_ERR__PURGE_QUEUE &&
         !is_broker_thread && last_offered.client == client &&
         last_offered.client_created_us == client->created_us;
}

static rd_kafka_resp_err_t on_acknowledgement(rd_kafka_t* handle, rd_kafka_message_t* message, void* opaque) {
  struct client* client = opaque;
  struct tally* topic =
      is_refused_at_once(client, message) ? last_offered.topic : topic_of_resolved(client, message);
  if (topic == NULL) return HOOK_DONE;
  if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
    count_add(&topic->succeeded, 1);
  } else {
    client_count_failures(client, topic, message->err, 1);
  }
  return HOOK_DONE;
}

static rd_kafka_resp_err_t on_consume(rd_kafka_t* handle, rd_kafka_message_t* message, void* opaque) {
  struct tally* topic = topic_of(opaque, message);
  if (topic != NULL) count_add(&topic->succeeded, 1);
  return HOOK_DONE;
}

static rd_kafka_resp_err_t on_commit(rd_kafka_t* handle, const rd_kafka_topic_partition_list_t* offsets,
                                     rd_kafka_resp_err_t error, void* opaque) {
  struct client* client = opaque;
  bool failed = error != RD_KAFKA_RESP_ERR_NO_ERROR;
  for (int i = 0; offsets != NULL && i < offsets->cnt; ++i) {
    // A partition with nothing to commit carries a local error, which is no failure.
    failed |= offsets->elems[i].err > RD_KAFKA_RESP_ERR_NO_ERROR;
  }
  if (failed) count_add(&client->commits_failed, 1);
  return HOOK_DONE;
}

static rd_kafka_resp_err_t on_response_received(rd_kafka_t* handle, int socket, const char* broker_name,
                                                int32_t broker, int16_t api, int16_t version,
                                                int32_t correlation, size_t size, int64_t round_trip_us,
                                                rd_kafka_resp_err_t error, void* opaque) {
  struct client* client = opaque;
  // An OffsetCommit reply comes here a second time, on the main thread. With acks=0 there is no round trip.
  if (api != (client->is_producer ? api_produce : api_offset_commit) || !is_broker_thread ||
      round_trip_us < 0) {
    return HOOK_DONE;
  }
  count_add(&client->round_trip_us, (uint64_t)round_trip_us);
  count_add(&client->round_trips, 1);
  return HOOK_DONE;
}

static rd_kafka_resp_err_t on_thread_start(rd_kafka_t* handle, rd_kafka_thread_type_t type, const char* name,
                                           void* opaque) {
  struct client* client = opaque;
  is_broker_thread = type == RD_KAFKA_THREAD_BROKER;
  // In on_new the handle had neither its name nor its locks.
  if (type == RD_KAFKA_THREAD_MAIN) sender_introduce(client, handle);
  return HOOK_DONE;
}

void hooks_install(rd_kafka_t* handle, struct client* client) {
  const struct host* host = &client->host;
  host->interceptor_add_on_thread_start(handle, HOOK_NAME, on_thread_start, client);
  host->interceptor_add_on_response_received(handle, HOOK_NAME, on_response_received, client);
  if (client->is_producer) {
    host->interceptor_add_on_send(handle, HOOK_NAME, on_send, client);
    host->interceptor_add_on_acknowledgement(handle, HOOK_NAME, on_acknowledgement, client);
  } else {
    host->interceptor_add_on_consume(handle, HOOK_NAME, on_consume, client);
    host->interceptor_add_on_commit(handle, HOOK_NAME, on_commit, client);
  }
}
