#include "http/headers.hpp"

#include <gtest/gtest.h>

namespace tidemark::http {
namespace {

TEST(AcceptEncoding, AllowsGzipUnlessItsWeightIsZero) {
  for (const char* yes : {"gzip", "GZIP", "deflate, gzip, br", "zstd;q=1, gzip ; q=0.5"})
    EXPECT_TRUE(accepts_gzip(yes)) << yes;
  for (const char* no : {"", "identity", "gzip;q=0", "gzip; q=0.000, br;q=1", "notgzip"})
    EXPECT_FALSE(accepts_gzip(no)) << no;
}

TEST(Authorization, NeedsTheWholeTokenAsABearer) {
  EXPECT_TRUE(bears_token("Bearer abc", "abc"));
  for (const char* no : {"", "abc", "Bearer", "Bearer ab", "Bearer abcd", "Basic abc"})
    EXPECT_FALSE(bears_token(no, "abc")) << no;
}

}  // namespace
}  // namespace tidemark::http
