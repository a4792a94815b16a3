#include "support/exporter.hpp"

#include <csignal>

#include "auth/secrets.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

std::string with_current_librdkafka() { return "LD_LIBRARY_PATH=" + build_path("tools/librdkafka"); }

std::string exporter_binary() {
  const std::string named = auth::environment("TIDEMARK_UNDER_TEST");
  return named.empty() ? build_path("tidemark") : named;
}

Exporter::Exporter(const Arguments& flags, const Arguments& environment)
    : Exporter(WholeCommand{}, environment +
                                   Arguments{exporter_binary(), "--web.listen-address=127.0.0.1:0",
                                             "--collect.interval=200ms", "--collect.slow-interval=400ms"} +
                                   flags) {}

Exporter::Exporter(WholeCommand /*tag*/, const Arguments& command) : process_(command) {
  await("the exporter to listen",
        [&] { return !process_.is_running() || log().find("serving metrics") != std::string::npos; });
  port_ = logged_port("serving metrics on ");
}

// A sanitizer also watches the shutdown, and looks for leaks after it.
Exporter::~Exporter() {
  if (exporter_binary() == build_path("tidemark")) return;
  process_.signal(SIGTERM);
  std::ignore = eventually([&] { return !process_.is_running(); });
}

std::uint16_t Exporter::logged_port(const std::string& lead) const {
  const std::string text = log();
  const std::size_t line = text.find(lead);
  if (line == std::string::npos) throw std::runtime_error("the exporter does not listen:\n" + text);
  return static_cast<std::uint16_t>(std::stoi(text.substr(text.find(':', line) + 1)));
}

std::string Exporter::clients_url(const std::string& path) const {
  return "http://" + loopback(clients_port()) + path;
}

Scrape Exporter::scrape() const {
  HttpReply reply = http_get(url("/metrics"));
  if (reply.status != 200) throw std::runtime_error("a scrape failed:\n" + log());
  return Scrape(std::move(reply.body));
}

Scrape Exporter::wait_until(const std::string& what, const std::function<bool(const Scrape&)>& holds) {
  Scrape latest("");
  if (eventually([&] { return holds(latest = scrape()); })) return latest;
  throw std::runtime_error("gave up waiting for " + what + "\n" + log() + latest.text().substr(0, 8000));
}

Scrape Exporter::wait_for(const std::string& name, const Labels& labels, std::optional<double> value) {
  return wait_until(name + " to be " + (value ? std::to_string(*value) : "absent"),
                    [&](const Scrape& latest) { return latest.value(name, labels) == value; });
}

Scrape Exporter::after_cycles(int count) {
  // Metadata is a cycle's first step: one more of those shows that the cycle before it has been published.
  const auto started = [](const Scrape& latest) {
    return latest.value("tidemark_collector_last_success_timestamp_seconds", {{"collector", "metadata"}})
               .value_or(0) +
           latest.value("tidemark_kafka_errors_total", {{"api", "Metadata"}}).value_or(0);
  };
  double seen = started(scrape());
  for (int i = 0; i < count + 2; ++i) {
    seen = started(wait_until("a cycle", [&](const Scrape& latest) { return started(latest) != seen; }));
  }
  return scrape();
}

}  // namespace tidemark::test
