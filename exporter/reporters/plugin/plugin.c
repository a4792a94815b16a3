// The plugin's entry point, and the life cycle of configurations and their clients.
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"
#include "sender.h"

enum { librdkafka_2_13 = 0x020d0000 };

// One for each configuration that names the plugin. A client takes its configuration over, and destroys it
// last.
struct attachment {
  struct host host;
  // The application's, until a client has been made from it.
  rd_kafka_conf_t* conf;
  struct client* client;
};

// Set while a configuration is being copied in order to take this one's place.
static _Thread_local rd_kafka_conf_t* conf_being_replaced;

// All of the client's threads have ended by now, so its counts are final.
static rd_kafka_resp_err_t on_conf_destroy(void* opaque) {
  struct attachment* attachment = opaque;
  if (attachment->client != NULL) sender_close(attachment->client);
  free(attachment);
  return HOOK_DONE;
}

// Before 2.13, a failing rd_kafka_new frees the interceptors of the configuration that it hands back, and the
// application crashes when it destroys that or tries again. So the configuration gets the contents of a copy,
// which has interceptors of its own. librdkafka moves configurations by copying their bytes too. The old
// strings leak.
static void rescue_conf(struct attachment* attachment) {
  rd_kafka_conf_t* conf = conf_being_replaced = attachment->conf;
  rd_kafka_conf_t* copy = attachment->host.conf_dup(conf);
  conf_being_replaced = NULL;
  const size_t conf_size = malloc_usable_size(conf);
  const size_t copy_size = malloc_usable_size(copy);
  memcpy(conf, copy, conf_size < copy_size ? conf_size : copy_size);
  attachment->host.mem_free(NULL, copy);
  on_conf_destroy(attachment);
}

// Broker threads still run after this, and still call the hooks.
static rd_kafka_resp_err_t on_destroy(rd_kafka_t* handle, void* opaque) {
  struct attachment* attachment = opaque;
  const bool was_running = sender_release_handle(attachment->client);
  if (!was_running && attachment->host.version() < librdkafka_2_13) rescue_conf(attachment);
  return HOOK_DONE;
}

static rd_kafka_resp_err_t on_new(rd_kafka_t* handle, const rd_kafka_conf_t* conf, void* opaque, char* error,
                                  size_t error_size) {
  struct attachment* attachment = opaque;
  // A configuration goes back to the application when its client cannot be made, and may be tried again.
  if (attachment->client != NULL) sender_close(attachment->client);
  attachment->client = client_new(&attachment->host, handle, conf);
  if (attachment->client == NULL) return HOOK_DONE;
  hooks_install(handle, attachment->client);
  attachment->host.interceptor_add_on_destroy(handle, HOOK_NAME, on_destroy, attachment);
  sender_add(attachment->client);
  return HOOK_DONE;
}

// Called for each configuration, and again for each copy of one. An error here would fail the host's.

__attribute__((visibility("default"))) rd_kafka_resp_err_t conf_init(rd_kafka_conf_t* conf,
                                                                     void** plugin_opaque, char* error,
                                                                     size_t error_size) {
  struct attachment* attachment = calloc(1, sizeof *attachment);
  if (attachment == NULL) return HOOK_DONE;
  const struct host* host = &attachment->host;
  attachment->conf = conf_being_replaced != NULL ? conf_being_replaced : conf;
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
