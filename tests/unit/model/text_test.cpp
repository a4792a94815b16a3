#include "model/text.hpp"

#include <gtest/gtest.h>
#include <iconv.h>

#include <map>
#include <random>

namespace tidemark::model {
namespace {

bool is_utf8(std::string text) {
  iconv_t converter = iconv_open("UTF-32", "UTF-8");
  std::string converted((4 * text.size()) + 4, '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t unread = text.size();
  std::size_t room = converted.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return unread == 0;
}

TEST(Text, LeavesValidTextAlone) { EXPECT_EQ(to_text("a\"\n\\ grüße 日本 😀"), "a\"\n\\ grüße 日本 😀"); }

TEST(Text, SpellsOutOtherBytes) { EXPECT_EQ(to_text(std::string("a\xff\0", 3)), "a\uFFFDFF\uFFFD00"); }

TEST(Text, IsAlwaysValidAndKeepsNamesDistinct) {
  const std::vector<std::string> pieces = {"F",    "EF",   "\uFFFD", "\xEF", "\xBF", "\xBD", "\xC0", "\x80",
                                           "\xED", "\xA0", "\xF4",   "\x90", "\xE0", "\xF0", "é",    "\xFF"};
  std::mt19937 random(7);
  std::map<std::string, std::string> origins;
  for (int i = 0; i < 30'000; ++i) {
    std::string bytes;
    for (auto count = random() % 6; count > 0; --count) bytes += pieces[random() % pieces.size()];
    const std::string text = to_text(bytes);
    ASSERT_TRUE(is_utf8(text)) << text;
    ASSERT_EQ(origins.emplace(text, bytes).first->second, bytes);
  }
}

TEST(Text, ANameInAMessageCannotDriveATerminal) {
  EXPECT_EQ(named("group", "a\x1b[2J\n"), R"(group "a\x1b[2J\n")");
}

}  // namespace
}  // namespace tidemark::model
