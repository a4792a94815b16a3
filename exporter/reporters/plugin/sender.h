// The plugin's one thread, which reports for all clients of the process and runs only while there are any.
#pragma once

#include "client.h"

// Takes the client over.
void sender_add(struct client* client);

// After this the client's librdkafka handle is not called again.
void sender_release_handle(struct client* client);

// Sends the client's last report and frees it. Waits briefly for that, unless the exporter is known to be
// slow.
void sender_close(struct client* client);

// One line on standard error.
void say(const char* format, ...) __attribute__((format(printf, 1, 2)));
