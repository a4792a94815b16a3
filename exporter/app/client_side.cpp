#include "app/client_side.hpp"

#include <spdlog/spdlog.h>

#include "collect/sleep.hpp"

namespace tidemark::app {
namespace {

using clients::Receipt;
using clients::Verdict;

constexpr std::size_t queue_bytes = 2 * clients::max_document_bytes;
// A waiting report also holds its connection's buffers.
constexpr std::size_t least_report_cost = std::size_t{64} << 10U;
constexpr auto file_poll_interval = std::chrono::seconds(1);
// Refusals of one kind with less than this between them are one lasting fault.
constexpr auto quiet_spell = std::chrono::minutes(10);

unsigned status_of(Verdict verdict) {
  if (verdict == Verdict::malformed) return 400;
  if (verdict == Verdict::over_limit) return 429;
  if (verdict == Verdict::busy) return 503;
  return 200;
}

Receipt receipt_for_refusal(unsigned status) {
  if (status == 401)
    return {Verdict::unauthorized, "its token is wrong; set its TIDEMARK_TOKEN to clients.token"};
  if (status == 503) return {Verdict::busy, "too many large reports are arriving at once"};
  if (status == 413) return {Verdict::too_large, "it is larger than 32 MB"};
  return {Verdict::malformed, "it is not a plain HTTP POST"};
}

clients::LedgerRules rules_of(const config::Config& config) {
  return {.rate_window = config.cluster.rate_window,
          .expiry = config.clients.expiry,
          .by_cluster = config.follows_clients_clusters(),
          .keep_topic = config.cluster.topics,
          .keep_group = config.cluster.groups,
          .max_counters = config.clients.max_counters};
}

}  // namespace

ClientSide::ClientSide(const config::Config& config) : intake_(rules_of(config)), parser_(queue_bytes) {
  reconfigure(config);
}

void ClientSide::reconfigure(const config::Config& config) {
  const config::ClientOptions& options = config.clients;
  file_poller_ = {};
  intake_.set_rules(rules_of(config));
  if (options.stats_files.empty()) return;
  file_poller_ = std::jthread([files = clients::StatsFiles(options.stats_files, options.expiry, intake_)](
                                  const std::stop_token& stop) mutable {
    while (!stop.stop_requested()) {
      files.poll();
      collect::sleep_until(model::Clock::now() + file_poll_interval, stop);
    }
  });
}

http::Site ClientSide::site(const model::Address& address) {
  const auto take_reports = [this](const http::Request& request) {
    return intake_.take_reports(request.body);
  };
  const auto take_statistics = [this](const http::Request& request) {
    return intake_.take_statistics(request.body, request.query);
  };
  return {.name = "clients",
          .host = address.host,
          .port = address.port,
          .routes = {route("/v1/reports", take_reports), route("/v1/librdkafka-stats", take_statistics)},
          .max_body_bytes = clients::max_document_bytes,
          .on_refusal = [this](unsigned status) {
            const Receipt receipt = receipt_for_refusal(status);
            intake_.count(receipt.verdict);
            log_refusal(receipt);
          }};
}

http::Route ClientSide::route(std::string path, std::function<Receipt(const http::Request&)> take) {
  return {http::Route::Method::post, std::move(path),
          [this, take = std::move(take)](http::Request request, const http::Respond& respond) {
            const std::size_t cost = std::max(request.body.size(), least_report_cost);
            auto task = [this, take, respond, posted = std::move(request)] { respond(answer(take(posted))); };
            if (parser_.try_post(cost, std::move(task))) return;
            intake_.count(Verdict::busy);
            respond(answer({Verdict::busy,
                            "reports arrive faster than they can be read; the next one makes up for it"}));
          }};
}

http::Response ClientSide::answer(const Receipt& receipt) {
  const unsigned status = status_of(receipt.verdict);
  if (status != 200) log_refusal(receipt);
  return http::text_response(status, receipt.verdict == Verdict::accepted ? "ok" : receipt.reason);
}

void ClientSide::log_refusal(const Receipt& receipt) {
  const std::scoped_lock lock(log_mutex_);
  const model::Instant now = model::Clock::now();
  const auto [last, is_first] = last_refusal_.try_emplace(receipt.verdict, now);
  const bool is_new_fault = is_first || now - last->second > quiet_spell;
  last->second = now;
  spdlog::log(is_new_fault ? spdlog::level::warn : spdlog::level::debug, "refused a client's report: {}",
              receipt.reason);
}

}  // namespace tidemark::app
