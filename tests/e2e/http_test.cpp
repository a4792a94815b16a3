// The listeners and the command line, without Kafka.
#include <csignal>
#include <list>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

const char* const clients_only = "--clients.listen-address=127.0.0.1:0";

std::string report(const std::string& client_id, int sent) {
  return R"({"version":1,"encoding":"percent","application":"shop","clients":[{"instance":")" + client_id +
         R"(","type":"producer","client_id":")" + client_id +
         R"(","age_ms":1000,"topics":[{"name":"orders","sent":)" + std::to_string(sent) +
         R"(,"failed":0}]}]})";
}

std::optional<double> reports(const Exporter& exporter, const std::string& result) {
  return exporter.scrape().value("tidemark_client_reports_total", {{"result", result}});
}

TEST(Web, ServesMetricsPlainAndGzipped) {
  const Exporter exporter({clients_only, "--metrics.exclude=^process_"});
  const HttpReply plain = http_get(exporter.url("/metrics"), false);
  const HttpReply gzipped = http_get(exporter.url("/metrics?x=1"), true);

  EXPECT_THAT(plain.headers, HasSubstr("Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"));
  EXPECT_THAT(plain.headers, Not(HasSubstr("Content-Encoding")));
  EXPECT_THAT(gzipped.headers, HasSubstr("Content-Encoding: gzip\r\n"));
  EXPECT_THAT(plain.body, HasSubstr("tidemark_build_info"));
  EXPECT_EQ(gzipped.body, plain.body);
}

TEST(Web, AnswersTheHealthRoutesAndNoOthers) {
  const Exporter exporter({clients_only});
  for (const char* path : {"/-/healthy", "/-/ready", "/healthz"})
    EXPECT_EQ(http_get(exporter.url(path)).body, "ok");
  EXPECT_THAT(http_get(exporter.url("/")).body, HasSubstr("href=\"./metrics\""));
  EXPECT_EQ(http_get(exporter.url("/nothing")).status, 404);
  EXPECT_EQ(http_post(exporter.url("/metrics"), "").status, 405);
  EXPECT_EQ(http_post(exporter.url("/v1/reports"), report("a", 1)).status, 404);
  EXPECT_EQ(http_get(exporter.clients_url("/metrics")).status, 404);
}

TEST(Web, KeepsAConnectionAlive) {
  const Exporter exporter({clients_only});
  const Socket connection = Socket::connect_to(exporter.port());
  connection.send(
      "GET /healthz HTTP/1.1\r\n\r\nHEAD /metrics HTTP/1.1\r\n\r\nGET /metrics HTTP/1.1\r\nConnection: "
      "close\r\n\r\n");
  const std::string replies = connection.receive(100'000);
  EXPECT_EQ(occurrences(replies, "HTTP/1.1 200 OK"), 3);
  EXPECT_EQ(occurrences(replies, "# TYPE tidemark_build_info"), 1);
}

TEST(Web, RefusesWhatIsNotHttpOrTooLong) {
  const Exporter exporter({clients_only});
  const auto reply_to = [&](const std::string& request) {
    const Socket connection = Socket::connect_to(exporter.port());
    connection.send(request);
    return connection.receive(1000);
  };
  EXPECT_THAT(reply_to("\x16\x03\x01 hello\r\n\r\n"), HasSubstr(" 400 "));
  EXPECT_THAT(reply_to("GET / HTTP/1.1\r\nX: " + std::string(20'000, 'x') + "\r\n\r\n"), HasSubstr(" 431 "));
}

TEST(Reports, AMalformedOneIsRefusedAndChangesNothing) {
  const Exporter exporter({clients_only});
  ASSERT_EQ(http_post(exporter.clients_url("/v1/reports"), report("a", 5)).status, 200);
  std::string half_good = report("a", 9);
  half_good.insert(half_good.size() - 2, R"(,{"instance":"b"})");

  for (const std::string& body :
       {half_good, report("a", 9).substr(0, 60), report("a", -9), std::string(), std::string(100'000, '[')}) {
    EXPECT_EQ(http_post(exporter.clients_url("/v1/reports"), body).status, 400);
  }

  EXPECT_EQ(exporter.scrape().value("kafka_producer_records_sent_total"), 5);
  EXPECT_EQ(reports(exporter, "malformed"), 5);
  EXPECT_EQ(occurrences(exporter.log(), "refused a client's report"), 1);
}

TEST(Reports, OneOver32MegabytesGets413HoweverItIsSent) {
  const Exporter exporter({clients_only});
  std::string body = report("a", 5);
  body.resize(std::size_t{32} << 20U, ' ');
  EXPECT_EQ(http_post(exporter.clients_url("/v1/reports"), body).status, 200);
  body += ' ';
  for (const char* header : {"Expect: 100-continue", "Expect:", "Transfer-Encoding: chunked"}) {
    EXPECT_EQ(http_post(exporter.clients_url("/v1/reports"), body, {header}).status, 413) << header;
  }
  EXPECT_EQ(reports(exporter, "too_large"), 3);
}

TEST(Reports, UnfinishedLargeOnesAreBoundedAndSmallOnesGoOn) {
  const Exporter exporter({clients_only});
  const std::string url = exporter.clients_url();
  std::list<Socket> unfinished;
  for (int i = 0; i < 8; ++i) {
    unfinished.push_back(Socket::connect_to(exporter.clients_port()));
    unfinished.back().send("POST /v1/reports HTTP/1.1\r\nContent-Length: 30000001\r\n\r\n" +
                           std::string(std::size_t{28} << 20U, ' '));
  }
  EXPECT_EQ(http_post(url + "/v1/reports", report("a", 1)).status, 200);
  EXPECT_THAT(reports(exporter, "busy"), Optional(Gt(3)));
  EXPECT_THAT(exporter.scrape().value("process_resident_memory_bytes"), Optional(testing::Lt(160e6)));
}

TEST(Reports, NeedTheTokenWhenThereIsOne) {
  const Exporter exporter({clients_only, "--clients.token=${TOKEN}"}, {"TOKEN=open-sesame"});
  const std::string url = exporter.clients_url("/v1/reports");
  EXPECT_EQ(http_post(url, report("a", 1)).status, 401);
  EXPECT_EQ(http_post(url, report("a", 2), {"Authorization: Bearer open-sesamE"}).status, 401);
  EXPECT_EQ(http_post(url, report("a", 3), {"Authorization: bearer open-sesame"}).status, 200);
  EXPECT_EQ(reports(exporter, "unauthorized"), 2);
  EXPECT_THAT(exporter.log(), Not(HasSubstr("sesam")));
}

TEST(Reports, AnyBytesInAClientIdStayDistinctInAValidScrape) {
  const Exporter exporter({clients_only});
  const Arguments ids = {"%FF",  "%FE",    "%EF%BF%BD", "%EF%BF%BDFF", "%00", "%0A",
                         "%5Cn", "%22%7D", "%C0%80",    "%ED%A0%80",   "%0D", "%1B"};
  for (const std::string& id : ids)
    ASSERT_EQ(http_post(exporter.clients_url("/v1/reports"), report(id, 1)).status, 200);

  const Scrape scrape = exporter.scrape();

  EXPECT_EQ(scrape.find("kafka_producer_records_sent_total").size(), ids.size());
  EXPECT_EQ(promtool_findings(scrape), "");
}

TEST(Reports, SilentClientsExpire) {
  Exporter exporter({clients_only, "--clients.expiry=2s"});
  ASSERT_EQ(http_post(exporter.clients_url("/v1/reports"), report("a", 1)).status, 200);
  exporter.wait_for("kafka_client_instances", {}, 1);
  EXPECT_THAT(exporter.wait_for("kafka_client_instances", {}, absent).text(), Not(HasSubstr("shop")));
}

TEST(Statistics, OneThatIsCutOffIsCountedAndALargeOneFollows) {
  const Exporter exporter({clients_only});
  const std::string url =
      exporter.clients_url("/v1/librdkafka-stats?application=my+shop&group=a%26b&instance=pod-1");
  std::string document = captured_statistics("2.0.2-consumer");
  const HttpReply refusal = http_post(url, document.substr(0, 5000));
  document.insert(1, R"("padding":")" + std::string(5'000'000, 'x') + R"(",)");

  EXPECT_EQ(http_post(url, document).status, 200);

  EXPECT_EQ(refusal.status, 400);
  EXPECT_THAT(refusal.body, HasSubstr("cut off"));
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(reports(exporter, "malformed"), 1);
  EXPECT_EQ(scrape.value("kafka_consumer_records_consumed_total",
                         {{"application", "my shop"}, {"consumergroup", "a&b"}}),
            3000);
  EXPECT_THAT(scrape.find("kafka_consumer_lag"),
              testing::ElementsAre(Series{
                  "kafka_consumer_lag",
                  {{"consumergroup", "a&b"}, {"topic", "orders"}, {"partition", "2"}, {"source", "client"}},
                  899}));
  EXPECT_THAT(scrape.value("kafka_consumer_records_consumed_rate", {{"source", "client"}}),
              Optional(DoubleNear(600, 10)));
  EXPECT_EQ(scrape.value("tidemark_kafka_up"), absent);
}

TEST(CommandLine, AMistakeEndsItWithAMessage) {
  const Finished finished = run({build_path("tidemark"), "--kafka.sever=127.0.0.1:1"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_EQ(finished.output, "tidemark: unknown flag --kafka.sever; did you mean --kafka.server?\n");
}

TEST(CommandLine, APortThatIsTakenIsNamed) {
  const std::uint16_t port = free_port();
  const Socket taken = Socket::listen_on(port);
  const Finished finished =
      run({build_path("tidemark"), clients_only, "--web.listen-address=" + loopback(port)});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, HasSubstr("web.listen_address: cannot listen on " + loopback(port) +
                                         ": Address already in use"));
}

TEST(CommandLine, ChecksTheExampleAndPrintsItsVersionAndHelp) {
  EXPECT_EQ(must_run({build_path("tidemark"), "--config.check", "--config.file",
                      source_path("examples/todo-app.toml")}),
            "the configuration is valid\n");
  EXPECT_THAT(must_run({build_path("tidemark"), "--version"}), testing::StartsWith("tidemark 0."));
  EXPECT_THAT(must_run({build_path("tidemark"), "--help"}), HasSubstr("--collect.rate-window"));
}

TEST(CommandLine, LogsJsonAndOutlivesSighup) {
  Exporter exporter({clients_only, "--log.format=json"});
  exporter.process().signal(SIGHUP);
  EXPECT_TRUE(eventually([&] {
    return occurrences(exporter.log(), R"("level":"info","msg":"the settings were reloaded)") == 1;
  }));
  exporter.process().signal(SIGINT);
  EXPECT_EQ(exporter.process().wait(), 0);
}

}  // namespace
}  // namespace tidemark::test
