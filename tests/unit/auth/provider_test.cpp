#include "auth/provider.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "auth/command.hpp"
#include "auth/encoding.hpp"

namespace tidemark::auth {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Its tokens count up from "1" and last for 100 s of a clock that the test sets.
class Provider : public testing::Test {
 protected:
  struct Source {
    std::atomic<WallClock::time_point> now;
    std::atomic<int> asked = 0;
    std::atomic<bool> is_down = false;
    std::atomic<bool> hangs = false;
  };

  std::string token_at(std::chrono::seconds time) {
    source->now = WallClock::time_point(time);
    return provider->get().token;
  }

  std::shared_ptr<Source> source = std::make_shared<Source>();
  std::shared_ptr<CredentialProvider> provider = std::make_shared<CredentialProvider>(
      [state = source] {
        const int count = ++state->asked;
        state->hangs.wait(true);
        if (state->is_down) throw std::runtime_error("the server is down");
        return Credential{std::to_string(count), state->now.load() + 100s};
      },
      [state = source] { return state->now.load(); });
};

TEST_F(Provider, RenewsAtHalfLifeWithoutMakingAnyoneWait) {
  EXPECT_EQ(token_at(0s), "1");
  EXPECT_EQ(token_at(49s), "1");
  EXPECT_EQ(source->asked, 1);
  source->hangs = true;
  EXPECT_EQ(token_at(51s), "1");
  EXPECT_EQ(token_at(80s), "1");
  source->hangs = false;
  source->hangs.notify_all();
  EXPECT_EQ(token_at(95s), "2");
}

TEST_F(Provider, KeepsATokenUntilItExpiresAndSparesAServerThatIsDown) {
  token_at(0s);
  source->is_down = true;
  for (int i = 0; i < 10; ++i) EXPECT_EQ(token_at(95s), "1");
  EXPECT_EQ(source->asked, 2);
  EXPECT_THAT([&] { token_at(100s); }, ThrowsMessage<std::runtime_error>(HasSubstr("the server is down")));
  source->is_down = false;
  EXPECT_EQ(token_at(110s), "4");
}

TEST_F(Provider, ReplacesARefusedTokenEarly) {
  token_at(0s);
  provider->doubt();
  EXPECT_EQ(token_at(2s), "2");
}

TEST(Command, ThatHangsOrFloodsIsEnded) {
  EXPECT_EQ(output_of("cat; echo token"), "token\n");
  for (const char* hanging : {"sleep 600", "exec >&-; sleep 600"})
    EXPECT_THAT([&] { output_of(hanging, 100ms); },
                ThrowsMessage<std::runtime_error>(HasSubstr("did not end in time")));
  EXPECT_THAT([] { output_of("yes", 60s); }, ThrowsMessage<std::runtime_error>(HasSubstr("more than 1 MB")));
}

TEST(Base64, RoundTripsEveryLengthAndRefusesOtherText) {
  for (std::string bytes; bytes.size() < 300; bytes += static_cast<char>(255 - bytes.size()))
    ASSERT_EQ(from_base64(to_base64url(bytes)), bytes);
  EXPECT_EQ(from_base64("dGk/ZQ=="), "ti?e");
  EXPECT_EQ(from_base64("a*b!"), std::nullopt);
}

}  // namespace
}  // namespace tidemark::auth
