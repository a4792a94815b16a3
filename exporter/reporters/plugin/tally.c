#include "tally.h"

#include <stdlib.h>
#include <string.h>

static size_t bucket_of(const char* name) {
  size_t hash = 0;
  for (; *name != '\0'; ++name) hash = (hash * 31) + (unsigned char)*name;
  return hash % tally_buckets;
}

static struct tally* find_in_chain(struct tally* tally, const char* name) {
  while (tally != NULL && strcmp(tally->name, name) != 0) tally = tally->next;
  return tally;
}

struct tally* tallies_find(struct tallies* tallies, const char* name) {
  _Atomic(struct tally*)* bucket = &tallies->buckets[bucket_of(name)];
  struct tally* head = atomic_load(bucket);
  struct tally* found = find_in_chain(head, name);
  if (found != NULL || atomic_load(&tallies->size) >= tally_max_names) return found;

  const size_t name_size = strlen(name) + 1;
  struct tally* added = NULL;
  if (posix_memalign((void**)&added, cache_line_bytes, sizeof *added + name_size) != 0) return NULL;
  memset(added, 0, sizeof *added);
  memcpy(added->name, name, name_size);
  added->next = head;
  while (!atomic_compare_exchange_strong(bucket, &added->next, added)) {
    // Another thread got in first, perhaps with this very name.
    found = find_in_chain(added->next, name);
    if (found != NULL) {
      free(added);
      return found;
    }
  }
  atomic_fetch_add(&tallies->size, 1);
  return added;
}

void tallies_free(struct tallies* tallies) {
  for (size_t i = 0; i < tally_buckets; ++i) {
    for (struct tally* tally = atomic_load(&tallies->buckets[i]); tally != NULL;) {
      struct tally* next = tally->next;
      free(tally);
      tally = next;
    }
  }
}

uint64_t tally_unresolved(struct tally* tally) {
  const uint64_t resolved = atomic_load(&tally->succeeded) + atomic_load(&tally->failed);
  uint64_t accepted = 0;
  for (size_t i = 0; i < tally_lanes; ++i) accepted += atomic_load(&tally->lanes[i].accepted);
  return accepted > resolved ? accepted - resolved : 0;
}
