#include "model/shard.hpp"

namespace tidemark::model {
namespace {

// Shards of different releases run side by side during an upgrade, so neither of these may ever change.

std::uint64_t fnv1a(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

// Lamping and Veach's jump consistent hash: one more bucket takes keys from the others, and moves no more.
std::uint64_t jump(std::uint64_t key, std::uint32_t buckets) {
  std::uint64_t bucket = 0;
  for (std::uint64_t next = 0; next < buckets;) {
    bucket = next;
    key = (key * 2862933555777941757) + 1;
    next = ((bucket + 1) << 31U) / ((key >> 33U) + 1);
  }
  return bucket;
}

}  // namespace

bool Shard::owns(std::string_view name) const { return count == 1 || jump(fnv1a(name), count) == index; }

}  // namespace tidemark::model
