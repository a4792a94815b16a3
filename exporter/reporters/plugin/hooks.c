// The plugin's entry point, and the interceptors that count. They run on the host's and librdkafka's threads,
// several at once, so they take no lock and always report success.
#include <stdlib.h>

#include "sender.h"

#define HOOK_NAME "tidemark"
#define HOOK_DONE RD_KAFKA_RESP_ERR_NO_ERROR

enum { api_produce = 0, api_offset_commit = 8 };

// One for each configuration that names the plugin. A client takes its configuration over, and destroys it
// last.
struct attachment {
  struct host host;
  struct client* client;
};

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
    return HOOK_DONE;
  }
  count_add(&topic->failed, 1);
  struct tally* cause = tallies_find(&client->errors, client->host.err2name(message->err));
  if (cause != NULL) count_add(&cause->failed, 1);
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
  if (type == RD_KAFKA_THREAD_MAIN) atomic_store(&client->handle, handle);
  return HOOK_DONE;
}

// Broker threads still run after this, and still call the hooks above.
static rd_kafka_resp_err_t on_destroy(rd_kafka_t* handle, void* opaque) {
  sender_release_handle(opaque);
  return HOOK_DONE;
}

// NOLINTNEXTLINE(readability-non-const-parameter): librdkafka sets the signature.
static rd_kafka_resp_err_t on_new(rd_kafka_t* handle, const rd_kafka_conf_t* conf, void* opaque, char* error,
                                  size_t error_size) {
  struct attachment* attachment = opaque;
  const struct host* host = &attachment->host;
  // A configuration goes back to the application when its client cannot be made, and may be tried again.
  if (attachment->client != NULL) sender_close(attachment->client);
  struct client* client = attachment->client = client_new(host, handle, conf);
  if (client == NULL) return HOOK_DONE;

  host->interceptor_add_on_thread_start(handle, HOOK_NAME, on_thread_start, client);
  host->interceptor_add_on_response_received(handle, HOOK_NAME, on_response_received, client);
  host->interceptor_add_on_destroy(handle, HOOK_NAME, on_destroy, client);
  if (client->is_producer) {
    host->interceptor_add_on_send(handle, HOOK_NAME, on_send, client);
    host->interceptor_add_on_acknowledgement(handle, HOOK_NAME, on_acknowledgement, client);
  } else {
    host->interceptor_add_on_consume(handle, HOOK_NAME, on_consume, client);
    host->interceptor_add_on_commit(handle, HOOK_NAME, on_commit, client);
  }
  sender_add(client);
  return HOOK_DONE;
}

// All of the client's threads have ended by now, so its counts are final.
static rd_kafka_resp_err_t on_conf_destroy(void* opaque) {
  struct attachment* attachment = opaque;
  if (attachment->client != NULL) sender_close(attachment->client);
  free(attachment);
  return HOOK_DONE;
}

// Called for each configuration, and again for each copy of one. An error here would fail the host's.
// NOLINTNEXTLINE(readability-non-const-parameter): librdkafka sets the signature.
__attribute__((visibility("default"))) rd_kafka_resp_err_t conf_init(rd_kafka_conf_t* conf,
                                                                     void** plugin_opaque, char* error,
                                                                     size_t error_size) {
  struct attachment* attachment = calloc(1, sizeof *attachment);
  if (attachment == NULL) return HOOK_DONE;
  const struct host* host = &attachment->host;
  if (!host_resolve(&attachment->host, __builtin_return_address(0))) {
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&said)) {
      say("nothing is reported: librdkafka is older than 1.7, or is linked statically without -rdynamic");
    }
    free(attachment);
    return HOOK_DONE;
  }
  // Refused when the plugin is named twice, which must not count twice.
  if (host->conf_interceptor_add_on_conf_destroy(conf, HOOK_NAME, on_conf_destroy, attachment) != HOOK_DONE) {
    free(attachment);
    return HOOK_DONE;
  }
  host->conf_interceptor_add_on_new(conf, HOOK_NAME, on_new, attachment);
  return HOOK_DONE;
}
