// The status page and its JSON, on real Kafka.
#include <fmt/core.h>

#include "http/server.hpp"
#include "support/browser.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

// As an ingress does: it takes the prefix off.
http::Site behind_prefix(const std::string& prefix, const Exporter& exporter) {
  http::Site site{.host = "127.0.0.1"};
  for (const std::string path : {"/", "/metrics", "/api/v1/groups"}) {
    site.routes.push_back({http::Route::Method::get, prefix + path,
                           [&exporter, path](const http::Request& request, const http::Respond& respond) {
                             const HttpReply reply = http_get(exporter.url(path + "?" + request.query));
                             http::Response response =
                                 http::text_response(static_cast<unsigned>(reply.status), reply.body);
                             if (path == "/") response.content_type = "text/html; charset=utf-8";
                             respond(response);
                           }});
  }
  return site;
}

TEST(Page, LeadsFromTheWorstGroupToItsCauseAndRunbookInChromium) {
  const std::string topic = create_topic(2);
  const std::string stem = unique_name("page");
  const std::string hostile = stem + R"( <img src=x onerror="document.title='taken'"> &amp; 100% a+b#c)";
  produce(topic, 1, 1500);
  commit({hostile}, topic, {{0, 0}, {1, 0}});
  commit({stem + "-healthy"}, topic, {{0, 0}, {1, 1500}});
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--group.filter=" + stem,
                     "--clients.listen-address=127.0.0.1:0"});
  http_post(
      exporter.clients_url("/v1/reports"),
      R"({"version":1,"application":"<i>shop</i>","clients":[{"instance":"a","type":"producer","client_id":"writer",)"
      R"("age_ms":10000,"topics":[{"name":"orders","sent":500,"failed":20}]}]})");
  exporter.after_cycles(2);
  http::Server ingress;
  const std::string prefixed =
      "http://" + loopback(ingress.listen(behind_prefix("/ops/kafka", exporter))) + "/ops/kafka/";
  ingress.start();
  Browser browser;
  const auto background = [&] { return browser.evaluate("getComputedStyle(document.body).backgroundColor"); };

  // Straight, so that the page's own policy for content is in force.
  browser.open(exporter.url("/"));
  browser.prefer("dark");
  EXPECT_EQ(background(), "rgb(20, 24, 28)");
  browser.save_screenshot(build_path("page-dark.png"));
  browser.prefer("light");
  EXPECT_EQ(background(), "rgb(255, 255, 255)");
  browser.submit("input", "HEALTHY ");
  EXPECT_EQ(browser.text_of("#groups tbody a"), stem + "-healthy");
  EXPECT_EQ(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
  EXPECT_EQ(browser.console().dump(), "[]");

  browser.open(prefixed);
  browser.save_screenshot(build_path("page-light.png"));
  EXPECT_THAT(browser.text_of("#health"), HasSubstr("is healthy"));
  EXPECT_THAT(browser.text_of("#groups tbody tr"), testing::StartsWith(hostile + "\tbehind\t1,500\t"));
  EXPECT_THAT(browser.text_of("#topics tbody"), HasSubstr(topic + "\tin sync\t2\t"));
  EXPECT_THAT(browser.text_of("#clients tbody"), HasSubstr("<i>shop</i>\twriter\tcustom\t1\t"));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('img, i, script').length"), 0);
  browser.click("#groups tbody a");
  browser.save_screenshot(build_path("page-group.png"));
  EXPECT_EQ(browser.text_of("h1"), hostile);
  EXPECT_THAT(browser.text_of("#diagnosis"), HasSubstr("Likely cause: It has no members"));
  EXPECT_THAT(browser.text_of("#partitions tbody tr"), testing::StartsWith(topic + "\t1\t1,500\t"));
  EXPECT_EQ(browser.evaluate(fmt::format(
                "[...document.links].filter(link => !link.href.startsWith('{}')).length", prefixed)),
            0);
  browser.click("#diagnosis a");
  browser.save_screenshot(build_path("page-runbook.png"));
  EXPECT_EQ(browser.text_of("h1"), "KafkaConsumerStalled");
  browser.click("nav a");
  EXPECT_THAT(browser.text_of("body"), HasSubstr("# TYPE kafka_consumer_lag gauge"));
}

TEST(Page, HasTheScrapesValuesAsJsonAndAsksKafkaNothing) {
  const std::string topic = create_topic(2);
  produce(topic, 0, 30);
  const std::string group = group_at(topic, {{0, 10}});
  Exporter exporter(
      {kafka().server_flag(), "--topic.filter=" + topic, "--group.filter=" + group, "--collect.interval=1h"});
  exporter.wait_for("tidemark_collector_success", {{"collector", "settings"}}, 1);
  const Scrape before = exporter.wait_for("kafka_consumergroup_backlog_records", {}, 20);

  const HttpReply reply = http_get(exporter.url("/api/v1/groups?group=" + group));
  for (const std::string& path : Arguments{"/", "/?group=" + group, "/?q=x", "/api/v1/groups"})
    EXPECT_EQ(http_get(exporter.url(path)).status, 200);

  EXPECT_THAT(reply.headers, HasSubstr("Content-Type: application/json\r\n"));
  const auto document = nlohmann::json::parse(reply.body);
  EXPECT_EQ(document["clusters"][0]["problems"].dump(), "[]");
  const auto& found = document["groups"].at(0);
  EXPECT_EQ(found["lag_records"], 20);
  EXPECT_EQ(found["lag_seconds"].get<double>(), before.value("kafka_consumergroup_lag_seconds"));
  EXPECT_EQ(found["topics"][0]["partitions"][0]["committed"], 10);
  EXPECT_EQ(found["topics"][0]["partitions"][1]["lag_records"], nullptr);
  EXPECT_EQ(http_get(exporter.url("/api/v1/groups?group=another")).status, 404);
  EXPECT_EQ(http_get(exporter.url("/?q=%zz")).status, 400);
  EXPECT_EQ(exporter.scrape().value("tidemark_kafka_requests_total"),
            before.value("tidemark_kafka_requests_total"));
}

TEST(Page, SaysWhyCollectionFailsAndNamesExactlyTheMetricsThatTheScrapeLacks) {
  const std::string topic = create_topic();
  commit({unique_name("permitted")}, topic, {{0, 0}});
  const std::vector<std::pair<Arguments, std::string>> scenes = {
      {{"--kafka.server=" + loopback(free_port())}, "cannot connect (Connection refused)"},
      {kafka().login_flags("limited") + Arguments{"--topic.filter=" + topic},
       "grant Describe on the cluster"},
      {{kafka().server_flag(), "--topic.filter=" + topic, "--metrics.exclude=_partitions$"},
       "It is switched off"},
      {{"--clients.listen-address=127.0.0.1:0"}, "set --kafka.server"}};
  for (const auto& [flags, explanation] : scenes) {
    Exporter exporter(flags, {with_current_librdkafka()});
    const Scrape scrape = flags[0].starts_with("--clients") ? exporter.scrape() : exporter.after_cycles(2);

    const std::string html = http_get(exporter.url("/")).body;

    EXPECT_THAT(html, HasSubstr(explanation));
    EXPECT_THAT(html, Not(HasSubstr(password)));
    for (const std::string family :
         {"producer_record_send_rate", "producer_record_error_rate", "producer_request_latency_avg",
          "consumer_records_consumed_rate", "consumer_lag", "consumer_commit_latency_avg", "topic_partitions",
          "topic_size_bytes", "topic_messages_in_per_sec"}) {
      EXPECT_EQ(occurrences(html, "<dt>kafka_" + family + "</dt>"),
                scrape.find("kafka_" + family).empty() ? 1 : 0)
          << family << ", " << explanation;
    }
  }
}

}  // namespace
}  // namespace tidemark::test
