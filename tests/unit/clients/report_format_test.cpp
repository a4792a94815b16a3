#include "clients/report_format.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace tidemark::clients {
namespace {

std::string with_client(const std::string& fields) {
  return R"({"version":1,"application":"shop","clients":[{"instance":"i","type":"producer","client_id":"c","age_ms":1)" +
         fields + "}]}";
}

TEST(ReportFormat, TheDocumentedExampleIsRead) {
  const std::string page = test::read_file(test::source_path("docs/report-format.md"));
  const std::vector<Report> reports = parse_reports(test::code_blocks(page, "json").at(0));
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0].client.application, "shop");
  EXPECT_EQ(reports[0].readings.at(0).value, 1200);
  EXPECT_EQ(reports[0].queued, 4);
  EXPECT_EQ(reports[1].group, "billing");
}

TEST(ReportFormat, UnknownKeysAndNullsAreIgnored) {
  EXPECT_EQ(
      parse_reports("\xEF\xBB\xBF" + with_client(R"(,"later":{"a":[1]},"queued":null)") + "\r\n").size(), 1);
}

TEST(ReportFormat, AMistakeIsNamedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"[]", "report must be an object"},
      {R"({"version":2})", "report.version must be 1, the only version that this exporter reads"},
      {R"({"version":1})", "report.clients must be an array"},
      {R"({"version":1,"clients":[{}]})", "report.application must be a string"},
      {with_client(R"(,"type":"admin")"), R"(report.clients[0].type must be "producer" or "consumer")"},
      {with_client(R"(,"topics":[{"name":"t"}])"), "report.clients[0].topics[0].sent must be a number"},
      {with_client(R"(,"queued":-1)"), "report.clients[0].queued must be between 0 and 9007199254740991"},
      {with_client(R"(,"topics":[{"name":"t","sent":1},{"name":"t","sent":2}])"),
       "report.clients[0].topics must be a list with each name once"},
      {with_client(R"(,"client_id":")" + std::string(1025, 'x') + "\""),
       "report.clients[0].client_id is longer than 1024 bytes"},
      {"{} {}", "invalid JSON at byte 4"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse_reports(mistake.first); },
                testing::ThrowsMessage<Malformed>(testing::StrEq(mistake.second)));
  }
}

}  // namespace
}  // namespace tidemark::clients
