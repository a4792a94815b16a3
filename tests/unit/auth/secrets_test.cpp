#include "auth/secrets.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace tidemark::auth {
namespace {

using testing::HasSubstr;

auto refusal(const std::string& part) {
  return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(part));
}

TEST(References, TakeAFileWithoutWhatEditorsAdd) {
  test::TempDir dir;
  dir.write("password", "\xEF\xBB\xBFpass word \r\n");
  EXPECT_EQ(expand_references("<${file:password}>", dir.path()), "<pass word >");
}

TEST(References, AreNotExpandedTwiceAndCanBeEscaped) {
  test::TempDir dir;
  dir.write("password", "${HOME}");
  EXPECT_EQ(expand_references("${file:password} $${HOME} a$b$", dir.path()), "${HOME} ${HOME} a$b$");
}

TEST(References, NameWhatIsMissing) {
  EXPECT_THAT([] { expand_references("${TIDEMARK_NOT_SET}", ""); }, refusal("TIDEMARK_NOT_SET is not set"));
  EXPECT_THAT([] { expand_references("${file:absent}", ""); }, refusal("cannot read absent: No such file"));
  EXPECT_THAT([] { expand_references("${file:/dev/zero}", ""); }, refusal("larger than 1 MB"));
  EXPECT_THAT([] { expand_references("a${b", ""); }, refusal("not closed"));
}

}  // namespace
}  // namespace tidemark::auth
