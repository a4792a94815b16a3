#include "hooks.h"

#include "sender.h"

enum { api_produce = 0, api_offset_commit = 8 };

static _Thread_local bool is_broker_thread;

// The record that this thread offered last. Valid only until its produce call returns.
static _Thread_local struct {
  const struct client* client;
  int64_t client_created_us;
  struct tally* topic;
} last_offered;

static struct tally* topic_of(struct client* client, const rd_kafka_message_t* message) {
  return message->rkt != NULL ? tallies_find(&client->topics, client->host.topic_name(message->rkt)) : NULL;
}

static rd_kafka_resp_err_t on_send(rd_kafka_t* handle, rd_kafka_message_t* message, void* opaque) {
  struct client* client = opaque;
  struct tally* topic = topic_of(client, message);
  if (topic != NULL) count_add(&topic->accepted, 1);
  last_offered.client = client;
  last_offered.client_created_us = client->created_us;
  last_offered.topic = topic;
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
  struct tally* topic = is_refused_at_once(client, message) ? last_offered.topic : topic_of(client, message);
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
