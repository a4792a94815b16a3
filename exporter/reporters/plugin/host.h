// The host's own librdkafka. The plugin links none, because hosts carry their copy outside the global scope.
#pragma once

#include <librdkafka/rdkafka.h>
#include <stdbool.h>

// Each is rd_kafka_NAME.
// clang-format off
#define TIDEMARK_HOST_FUNCTIONS(each) \
  each(clusterid) \
  each(conf_dup) \
  each(conf_get) \
  each(conf_interceptor_add_on_conf_destroy) \
  each(conf_interceptor_add_on_new) \
  each(err2name) \
  each(interceptor_add_on_acknowledgement) \
  each(interceptor_add_on_commit) \
  each(interceptor_add_on_consume) \
  each(interceptor_add_on_destroy) \
  each(interceptor_add_on_response_received) \
  each(interceptor_add_on_send) \
  each(interceptor_add_on_thread_start) \
  each(mem_free) \
  each(name) \
  each(topic_name) \
  each(type) \
  each(version)
// clang-format on

struct host {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define TIDEMARK_DECLARE(function) __typeof__(rd_kafka_##function)* function;
  TIDEMARK_HOST_FUNCTIONS(TIDEMARK_DECLARE)
#undef TIDEMARK_DECLARE
};

// Finds the functions in the library or program that holds the address `caller`.
bool host_resolve(struct host* host, const void* caller);
