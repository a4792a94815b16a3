#include "clients/stats_files.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace tidemark::clients {
namespace {

using namespace std::chrono_literals;

class Files : public testing::Test {
 protected:
  // The lag of the one partition that the two documents differ in.
  std::optional<model::Offset> poll() {
    files.poll();
    const model::Totals totals = intake.totals();
    const auto found = totals.lag.find({{"", "billing", "orders"}, 2});
    return found == totals.lag.end() ? std::nullopt : std::optional(found->second);
  }
  std::uint64_t documents(std::string_view result) { return intake.totals().reports.at(result); }

  const std::string behind = test::captured_statistics("2.14.1-consumer");
  const std::string caught_up = test::captured_statistics("2.14.1-consumer-idle");
  test::TempDir dir;
  Intake intake{{}};
  StatsFiles files{{parse_file_pattern("?.json?group=billing", dir.path("odd [name]"))}, 2min, intake};
  const std::string file = "odd [name]/a.json";
};

TEST_F(Files, AreReadWhenTheyChange) {
  EXPECT_EQ(poll(), std::nullopt);
  dir.write(file, behind);
  EXPECT_EQ(poll(), 899);
  EXPECT_EQ(poll(), 899);
  dir.write(file, caught_up);
  EXPECT_EQ(poll(), 0);
  EXPECT_EQ(documents("accepted"), 2);
}

TEST_F(Files, GiveTheirLastDocument) {
  std::string log = "\xEF\xBB\xBF";
  for (int i = 0; i < 50; ++i) log += behind + "\r\n";
  dir.write(file, log + "\r\n" + caught_up + "\r\n\r\n");
  EXPECT_EQ(poll(), 0);
}

TEST_F(Files, ADocumentThatIsBeingWrittenIsWaitedFor) {
  dir.write(file, behind.substr(0, 4000));
  poll();
  dir.write(file, behind);
  EXPECT_EQ(poll(), 899);
  EXPECT_EQ(documents("malformed"), 0);
}

TEST_F(Files, AWriterThatBuffersItsOutputIsStillRead) {
  dir.write(file, behind + "\n" + caught_up.substr(0, 4000));
  EXPECT_EQ(poll(), 899);
  poll();
  EXPECT_EQ(documents("malformed"), 0);
}

TEST_F(Files, ADocumentThatStaysCutOffIsCountedOnce) {
  dir.write(file, behind.substr(0, 4000));
  for (int i = 0; i < 4; ++i) poll();
  EXPECT_EQ(documents("malformed"), 1);
}

TEST_F(Files, ThatAreLeftOverFromLongAgoAreIgnored) {
  std::filesystem::last_write_time(dir.write(file, behind),
                                   std::filesystem::file_time_type::clock::now() - 1h);
  EXPECT_EQ(poll(), std::nullopt);
}

}  // namespace
}  // namespace tidemark::clients
