// Divides the ledger's room among applications, so that one that runs away crowds out no other.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace tidemark::clients {

struct Usage {
  std::size_t instances = 0;
  std::size_t readings = 0;
  std::size_t counters = 0;

  Usage& operator+=(const Usage& more);
};

struct Limits {
  Usage of_all;
  std::size_t own_counters = 0;
};

// How many a thing with that many bytes of names counts for.
inline std::size_t weight(std::size_t name_bytes) { return 1 + (name_bytes / 256); }

class Shares {
 public:
  // An application may hold no more than stays free, and `own_counters` counters. Strangers count as one, as
  // their names may be new each time; one stops being that when it reports again with a client that
  // `lives_on`. Notes what it grants.
  bool grant(const std::string& application, bool lives_on, const Usage& more, const Limits& limits);

  // Replaces the notes with what each application really holds.
  void recount(const std::unordered_map<std::string, Usage>& held);

 private:
  struct Account {
    Usage usage;
    bool is_stranger = true;
  };

  std::unordered_map<std::string, Account> accounts_;
  // The hashes of strangers that found no room. One that comes again is no stranger.
  std::unordered_set<std::size_t> refused_names_;
  Usage strangers_;
  Usage total_;
};

}  // namespace tidemark::clients
