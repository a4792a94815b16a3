// Writes reports in version 1 of the format that docs/report-format.md describes.
#pragma once

#include <stddef.h>

#include "client.h"

// Ready when zeroed. The caller frees `text`, which is NULL if memory ran out.
struct report {
  char* text;
  size_t length;
  size_t capacity;
  size_t clients;
};

void report_begin(struct report* report, const char* application);
void report_add(struct report* report, struct client* client, bool closed);
void report_end(struct report* report);
