// Preloaded into the exporter, it gives that process alone a slow resolver and a wall clock that steps. Files
// in the directory UNRULY_DIR steer it:
//   slow   while it exists, a look-up of slow.test does not return. That name is 127.0.0.1, and none.test is
//   unknown. ahead  while it exists, the wall clock is an hour ahead; `behind` likewise.
#include <dlfcn.h>
#include <netdb.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <string>

namespace {

bool is_switched_on(const char* file) {
  const char* directory = std::getenv("UNRULY_DIR");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return directory != nullptr && access((std::string(directory) + "/" + file).c_str(), F_OK) == 0;
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones

extern "C" int getaddrinfo(const char* host, const char* service, const addrinfo* hints, addrinfo** found) {
  const std::string name = host != nullptr ? host : "";
  if (name == "none.test") return EAI_NONAME;
  while (name == "slow.test" && is_switched_on("slow")) usleep(20'000);
  return real<int(const char*, const char*, const addrinfo*, addrinfo**)>("getaddrinfo")(
      name == "slow.test" ? "127.0.0.1" : host, service, hints, found);
}

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const int status = real<int(clockid_t, timespec*)>("clock_gettime")(clock, time);
  if (clock == CLOCK_REALTIME && is_switched_on("ahead")) time->tv_sec += 3600;
  if (clock == CLOCK_REALTIME && is_switched_on("behind")) time->tv_sec -= 3600;
  return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
