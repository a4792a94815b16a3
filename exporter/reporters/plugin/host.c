#include "host.h"

#include <dlfcn.h>
#include <stddef.h>

#include "glibc.h"

// A function from another copy of librdkafka must never be given this copy's objects.
static void* find_in(void* library, const Dl_info* owner, const char* name) {
  void* function = dlsym(library, name);
  Dl_info found;
  return function != NULL && dladdr(function, &found) != 0 && found.dli_fbase == owner->dli_fbase ? function
                                                                                                  : NULL;
}

bool host_resolve(struct host* host, const void* caller) {
  Dl_info owner;
  if (dladdr(caller, &owner) == 0) return false;
  void* library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  // The caller is the program itself, with librdkafka linked in.
  if (library == NULL) library = dlopen(NULL, RTLD_LAZY);
  if (library == NULL) return false;

  bool complete = true;
#define TIDEMARK_RESOLVE(function)                                  \
  host->function = find_in(library, &owner, "rd_kafka_" #function); \
  complete &= host->function != NULL;
  TIDEMARK_HOST_FUNCTIONS(TIDEMARK_RESOLVE)
#undef TIDEMARK_RESOLVE
  dlclose(library);
  return complete;
}
