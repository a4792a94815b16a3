// The plugin's one thread, which reports for all clients of the process and runs only while there are any.
#pragma once

#include "client.h"

// Takes the client over.
void sender_add(struct client* client);

// The handle may be called from now on. The client is reported at once, so that the exporter knows it before
// its first statistics.
void sender_introduce(struct client* client, rd_kafka_t* handle);

// After this the handle is not called again. False if it was never introduced.
bool sender_release_handle(struct client* client);

// Sends the client's last report and frees it. Waits briefly for that, unless the exporter is known to be
// slow.
void sender_close(struct client* client);

// One line on standard error.
void say(const char* format, ...) __attribute__((format(printf, 1, 2)));
