// Each limit is passed, under the memory that the sidecar's manifest gives.
#include <fmt/core.h>

#include <list>

#include "support/detour.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

constexpr int sidecar_megabytes = 128;

class Limits : public testing::Test {
 protected:
  static std::string client(const std::string& instance, const std::string& id,
                            const std::string& topic = "orders") {
    return fmt::format(
        R"({{"instance":"{}","type":"producer","client_id":"{}","age_ms":1000,"retried":0,"queued":0,)"
        R"("requests":{{"count":1,"total_us":9}},"topics":[{{"name":"{}","sent":5,"failed":0}}]}})",
        instance, id, topic);
  }

  [[nodiscard]] HttpReply post(const std::string& application, const std::string& clients) const {
    return http_post(
        url, fmt::format(R"({{"version":1,"application":"{}","clients":[{}]}})", application, clients));
  }

  // Posts what `next` gives until it is refused, and then some more.
  void run_away(const std::function<HttpReply(int)>& next) {
    for (int round = 0; round < 2; ++round) ASSERT_EQ(post("steady", client("pod-1", "writer")).status, 200);
    int refusals = 0;
    for (int i = 0; i < 100'000 && refusals < 20; ++i) {
      const HttpReply reply = next(i);
      if (reply.status == 200) continue;
      ASSERT_EQ(reply.status, 429) << reply.body << exporter.log();
      EXPECT_THAT(reply.body, HasSubstr("has used up its share"));
      ++refusals;
    }

    EXPECT_EQ(post("steady", client("pod-2", "writer", "returns")).status, 200);
    // A new application may have to come twice.
    const long first_try = post("newcomer", client("pod-1", "writer")).status;
    EXPECT_EQ(post("newcomer", client("pod-1", "writer")).status, 200);
    const Scrape scrape = exporter.scrape();
    EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", {{"application", "steady"}}), 10);
    EXPECT_EQ(scrape.value("tidemark_client_reports_total", {{"result", "over_limit"}}),
              first_try == 200 ? 20 : 21);
  }

  // Twenty reports in one, to get there sooner.
  static std::string batch(int number, const std::function<std::string(const std::string&)>& make) {
    std::string clients;
    for (int i = 0; i < 20; ++i) clients += (i > 0 ? "," : "") + make(fmt::format("{}-{}", number, i));
    return clients;
  }

  [[nodiscard]] std::optional<double> refusals(const std::string& listener, const std::string& limit) const {
    return exporter.scrape().value("tidemark_http_refusals_total",
                                   {{"listener", listener}, {"limit", limit}});
  }

  Exporter exporter{{"--clients.listen-address=127.0.0.1:0"}, under_memory_cap(sidecar_megabytes)};
  std::string url = exporter.clients_url("/v1/reports");
};

TEST_F(Limits, AClientIdThatIsNewEachTimeCrowdsOutNobody) {
  run_away([&](int i) { return post("wild", client(std::to_string(i), std::to_string(i))); });
}

TEST_F(Limits, NorDoesAnInstance) {
  run_away([&](int i) {
    return post("wild", batch(i, [](const std::string& id) { return client(id, "writer"); }));
  });
}

TEST_F(Limits, NorAnApplication) {
  run_away([&](int i) { return post(std::to_string(i), client("pod", "writer")); });
}

TEST_F(Limits, NorATopic) {
  run_away([&](int i) {
    return post("wild", batch(i, [](const std::string& id) { return client("pod", "writer", id); }));
  });
}

TEST_F(Limits, NorNamesOfTheGreatestLength) {
  const auto longest = [](const std::string& id) { return id + std::string(1024 - id.size(), 'x'); };
  run_away([&](int i) {
    const std::string name = longest(std::to_string(i));
    return post(longest("wild"), client(name, name, name));
  });
}

TEST_F(Limits, OfAReportAreNamedAndCounted) {
  std::string many_values = "[0";
  for (int i = 0; i < 500'000; ++i) many_values += ",0";

  EXPECT_THAT(post("shop", client("pod", std::string(1025, 'x'))).body,
              HasSubstr("client_id is longer than 1024 bytes"));
  EXPECT_THAT(http_post(url, std::string(10'000'000, '[')).body,
              HasSubstr("nested more than 16 deep"));  // NOLINT(bugprone-string-constructor)
  EXPECT_THAT(http_post(url, many_values + "]").body, HasSubstr("more than 500,000 values"));
  EXPECT_THAT(http_post(url, std::string((std::size_t{32} << 20U) + 1, ' ')).body,
              HasSubstr("larger than 33554432 bytes"));

  std::string many_partitions = R"({"topics":{"orders":{"partitions":{)";
  for (int i = 0; i < 100'002; ++i)
    many_partitions += fmt::format(R"("{0}":{{"partition":{0},"txmsgs":1}},)", i);
  EXPECT_THAT(http_post(exporter.clients_url("/v1/librdkafka-stats"), many_partitions).body,
              HasSubstr("more than 100,000 active partitions"));

  EXPECT_EQ(exporter.scrape().value("tidemark_client_reports_total", {{"result", "malformed"}}), 4);
  EXPECT_EQ(refusals("clients", "body_size"), 1);
}

TEST_F(Limits, OfAHeaderIsNamedAndCounted) {
  const Socket connection = Socket::connect_to(exporter.port());
  connection.send("GET / HTTP/1.1\r\nX: " + std::string(20'000, 'x'));
  EXPECT_THAT(connection.receive(1000), testing::AllOf(HasSubstr(" 431 "), HasSubstr("larger than 16 kB")));
  EXPECT_EQ(refusals("web", "header_size"), 1);
}

TEST_F(Limits, ALengthThatIsAnnouncedTakesNoMemory) {
  std::list<Socket> announcers;
  for (int i = 0; i < 300; ++i) {
    const Socket& one = announcers.emplace_back(Socket::connect_to(exporter.clients_port()));
    one.send("POST /v1/reports HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 30000000\r\n\r\n{");
    ASSERT_THAT(one.receive_some(), HasSubstr("100 Continue"));
  }
  EXPECT_EQ(post("shop", client("pod", "writer")).status, 200);
  EXPECT_THAT(exporter.scrape().value("process_open_fds"), Optional(Gt(300)));
}

TEST_F(Limits, IdleAndSlowConnectionsAndAFloodOfReportsDelayNoScrapeOrHealthCheck) {
  std::list<Socket> crowd;
  for (const std::uint16_t port : {exporter.port(), exporter.clients_port()}) {
    for (int i = 0; i < 450; ++i)
      crowd.emplace_back(Socket::connect_to(port)).send(i % 2 == 0 ? "" : "GET /metrics HTT");
  }
  std::vector<std::jthread> flood;
  flood.reserve(4);
  for (int i = 0; i < 4; ++i) {
    flood.emplace_back([&, clients = batch(i, [](const std::string& id) { return client(id, "writer"); })](
                           const std::stop_token& stop) {
      while (!stop.stop_requested()) std::ignore = post("shop", clients);
    });
  }

  model::Duration slowest{};
  exporter.wait_until("the flood", [&](const Scrape& latest) {
    for (const char* path : {"/metrics", "/-/healthy"}) {
      const model::Instant asked = model::Clock::now();
      EXPECT_EQ(http_get(exporter.url(path)).status, 200);
      slowest = std::max(slowest, model::Clock::now() - asked);
    }
    return latest.value("tidemark_client_reports_total", {{"result", "accepted"}}) > 3000;
  });

  EXPECT_LT(model::in_seconds(slowest), 1);
  for (const char* listener : {"web", "clients"})
    EXPECT_THAT(refusals(listener, "connections"), Optional(testing::Ge(50)));
}

TEST_F(Limits, OfAReplyIsNamedAndALengthWithinItTakesNoMemory) {
  const Detour detour([](model::ApiKey api, std::string&) {
    const int broker = Detour::replying_broker();
    if (api == model::ApiKey::list_groups && broker > 1)
      throw Detour::Instead(wire::Writer().int32((256 << 20) + (broker - 2)).raw("and little else").take());
  });
  Exporter watcher({Detour::server_flag(), "--topic.filter=^$", "--collect.timeout=1s"},
                   under_memory_cap(sidecar_megabytes));

  const Scrape scrape = watcher.after_cycles();

  for (const char* error : {"REPLY_TOO_LARGE", "TIMED_OUT"})
    EXPECT_THAT(scrape.value("tidemark_kafka_errors_total", {{"api", "ListGroups"}, {"error", error}}),
                Optional(Gt(0)))
        << error;
  EXPECT_THAT(watcher.log(), HasSubstr("a reply is larger than 256 MB; ask for less"));
}

TEST_F(Limits, OfAGroupsNameCostsOnlyThatGroup) {
  const std::string topic = create_topic();
  const std::string stem = unique_name("lengthy");
  const std::string longest = stem + std::string(1024 - stem.size(), 'x');
  commit({longest, longest + "x"}, topic, {{0, 0}});
  Exporter watcher({kafka().server_flag(), "--group.filter=" + stem}, under_memory_cap(sidecar_megabytes));

  const Scrape scrape = watcher.wait_for("kafka_consumer_lag", of(longest, topic), 0);
  // The other tests' exporters would name it too.
  delete_group(longest + "x");

  EXPECT_EQ(scrape.find("kafka_consumer_lag").size(), 1);
  EXPECT_THAT(scrape.value("tidemark_kafka_errors_total", {{"error", "NAME_TOO_LONG"}}), Optional(Gt(0)));
  EXPECT_THAT(watcher.log(),
              HasSubstr("has a name of more than 1024 bytes; leave it out with --group.exclude"));
}

}  // namespace
}  // namespace tidemark::test
