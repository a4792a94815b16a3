// The interceptors that count. They run on the host's and librdkafka's threads, several at once, so counting
// takes no lock. They always report success.
#pragma once

#include "client.h"

#define HOOK_NAME "tidemark"
#define HOOK_DONE RD_KAFKA_RESP_ERR_NO_ERROR

void hooks_install(rd_kafka_t* handle, struct client* client);
