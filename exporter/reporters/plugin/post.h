// Where reports go, and the HTTP request that takes one there.
#pragma once

#include <stddef.h>

struct destination {
  // Empty if the environment is sound.
  const char* problem;
  char host[256];
  char port[6];
  // As the URL has them.
  char authority[272];
  char path_prefix[256];
  char token[1025];
  char application[1025];
};

// From TIDEMARK_URL, TIDEMARK_TOKEN and TIDEMARK_APPLICATION.
void destination_read(struct destination* destination);

struct outcome {
  // Empty on success.
  char problem[160];
};

// Blocks for a few seconds at most, apart from the name look-up.
struct outcome post_report(const struct destination* destination, const char* body, size_t length);
