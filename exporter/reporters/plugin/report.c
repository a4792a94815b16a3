#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(struct report* report, const char* text) {
  if (report->text == NULL) return;
  const size_t size = strlen(text) + 1;
  if (report->length + size > report->capacity) {
    report->capacity = 2 * (report->length + size);
    char* grown = realloc(report->text, report->capacity);
    if (grown == NULL) free(report->text);
    report->text = grown;
    if (grown == NULL) return;
  }
  memcpy(report->text + report->length, text, size);
  report->length += size - 1;
}

// `lead` is the JSON that comes before the value.
static void append_number(struct report* report, const char* lead, uint64_t number) {
  char digits[24];
  (void)snprintf(digits, sizeof digits, "%" PRIu64, number);
  append(report, lead);
  append(report, digits);
}

// Percent-encoded, because a Kafka name is any bytes and a JSON string is not.
static void append_name(struct report* report, const char* lead, const char* name) {
  append(report, lead);
  append(report, "\"");
  for (size_t i = 0; name[i] != '\0' && i < name_capacity - 1; ++i) {
    const unsigned char byte = (unsigned char)name[i];
    char piece[4] = {name[i], '\0'};
    if (byte < ' ' || byte > '~' || strchr("%\"\\", byte) != NULL)
      (void)snprintf(piece, sizeof piece, "%%%02X", byte);
    append(report, piece);
  }
  append(report, "\"");
}

// Calls `append_counts` inside an object for each name, and returns the sum of what that returns.
static uint64_t append_tallies(struct report* report, const char* lead, struct tallies* tallies,
                               uint64_t (*append_counts)(struct report*, struct tally*)) {
  uint64_t sum = 0;
  const char* opening = "{\"name\":";
  append(report, lead);
  append(report, "[");
  for (size_t i = 0; i < tally_buckets; ++i) {
    for (struct tally* tally = atomic_load(&tallies->buckets[i]); tally != NULL; tally = tally->next) {
      append_name(report, opening, tally->name);
      opening = ",{\"name\":";
      sum += append_counts(report, tally);
      append(report, "}");
    }
  }
  append(report, "]");
  return sum;
}

static uint64_t append_produced(struct report* report, struct tally* topic) {
  append_number(report, ",\"sent\":", atomic_load(&topic->succeeded));
  append_number(report, ",\"failed\":", atomic_load(&topic->failed));
  return tally_unresolved(topic);
}

static uint64_t append_consumed(struct report* report, struct tally* topic) {
  append_number(report, ",\"consumed\":", atomic_load(&topic->succeeded));
  return 0;
}

static uint64_t append_cause(struct report* report, struct tally* cause) {
  append_number(report, ",\"count\":", atomic_load(&cause->failed));
  return 0;
}

void report_begin(struct report* report, const char* application) {
  report->capacity = 4096;
  report->text = malloc(report->capacity);
  append_name(report,
              "{\"version\":1,\"source\":\"plugin\",\"encoding\":\"percent\",\"application\":", application);
  append(report, ",\"clients\":[");
}

void report_add(struct report* report, struct client* client, bool closed) {
  append_name(report, report->clients++ == 0 ? "{\"instance\":" : ",{\"instance\":", client->instance);
  append_name(report, ",\"type\":", client->is_producer ? "producer" : "consumer");
  append_name(report, ",\"client_id\":", client->client_id);
  append_name(report, ",\"cluster_id\":", client->cluster_id);
  append_number(report, ",\"age_ms\":", (uint64_t)(monotonic_us() - client->created_us) / 1000);
  append_name(report, ",\"librdkafka\":{\"name\":", client->handle_name);
  append_number(report, ",\"created_us\":", (uint64_t)client->created_us);
  append(report, closed ? "},\"closed\":true" : "}");
  if (client->is_producer) {
    const uint64_t queued = append_tallies(report, ",\"topics\":", &client->topics, append_produced);
    append_tallies(report, ",\"errors\":", &client->errors, append_cause);
    append_number(report, ",\"queued\":", queued);
  } else {
    append_name(report, ",\"group\":", client->group);
    append_tallies(report, ",\"topics\":", &client->topics, append_consumed);
    append_number(report, ",\"commits_failed\":", atomic_load(&client->commits_failed));
  }
  append_number(report, client->is_producer ? ",\"requests\":{\"count\":" : ",\"commits\":{\"count\":",
                atomic_load(&client->round_trips));
  append_number(report, ",\"total_us\":", atomic_load(&client->round_trip_us));
  append(report, "}}");
}

void report_end(struct report* report) { append(report, "]}"); }
