// Counts by name, which many threads update without a lock. Entries are only ever added.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { tally_buckets = 256, tally_max_names = 10000, tally_lanes = 8, cache_line_bytes = 64 };

typedef _Atomic uint64_t count_t;

// What different threads write for each record is in different cache lines, and apart from what they all
// read.
struct tally {
  // Each producing thread keeps to one lane.
  struct {
    _Alignas(cache_line_bytes) count_t accepted;
  } lanes[tally_lanes];
  // Delivered or consumed.
  _Alignas(cache_line_bytes) count_t succeeded;
  count_t failed;
  _Alignas(cache_line_bytes) struct tally* next;
  // The address of the topic's handle when a record was last offered. It may have been freed since.
  _Atomic(const void*) handle;
  char name[];
};

// Ready when zeroed.
struct tallies {
  _Atomic(struct tally*) buckets[tally_buckets];
  atomic_uint size;
};

// Adds the name if it is new. NULL when there is no room.
struct tally* tallies_find(struct tallies* tallies, const char* name);
void tallies_free(struct tallies* tallies);

// Accepted, and without a result so far.
uint64_t tally_unresolved(struct tally* tally);

static inline void count_add(count_t* count, uint64_t amount) {
  atomic_fetch_add_explicit(count, amount, memory_order_relaxed);
}
