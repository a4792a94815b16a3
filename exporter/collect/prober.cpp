#include "collect/prober.hpp"

#include <fmt/core.h>

#include <utility>

#include "collect/named_topics.hpp"
#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;
using model::Clock;
using model::Measure;

model::ClientName probe_client() { return {"", "tidemark", "tidemark-probe"}; }

}  // namespace

Prober::Prober(const Options& options, Monitor& monitor, ProbeHistory& history)
    : options_(options), monitor_(monitor), history_(history), topic_(options, monitor.request_observer()) {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Prober::look_at_topic(broker::Pool& pool) {
  Sighting sighting;
  sighting.told = read_named_topics(pool, {options_.probe.topic}, sighting.faults);
  const std::scoped_lock lock(mutex_);
  sighting_ = std::move(sighting);
  changed_.notify_all();
}

void Prober::wake() {
  const std::scoped_lock lock(mutex_);
  has_news_ = true;
  changed_.notify_all();
}

void Prober::run(const std::stop_token& stop) {
  for (model::Instant next_round = Clock::now(); !stop.stop_requested();) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, stop, next_round, [&] { return has_news_ || sighting_; });
    has_news_ = false;
    std::optional<Sighting> sighting = std::exchange(sighting_, std::nullopt);
    lock.unlock();

    take_news();
    if (sighting) follow(std::move(*sighting));
    if (Clock::now() < next_round) continue;
    next_round = std::max(next_round, Clock::now() - options_.probe.interval / 2) + options_.probe.interval;
    if (obstacles_.contains(ApiKey::fetch)) history_.tracker.abandon_acknowledged();
    history_.tracker.expire(options_.probe.timeout, Clock::now());
    publish();
    send_round();
  }
  history_.tracker.abandon();
  clients_.reset();
}

void Prober::follow(Sighting sighting) {
  monitor_.run(model::Collector::probe, [&](model::Faults& faults) {
    faults = std::move(sighting.faults);
    for (const auto& [api, failure] : obstacles_) faults.push_back({api, failure});
    if (!sighting.told) return;
    const model::Layout& layout = sighting.told->layout;
    if (history_.cluster_id != layout.cluster_id || history_.topic != options_.probe.topic)
      history_ = {layout.cluster_id, options_.probe.topic};
    std::optional<Shape> shape;
    if (!layout.topics.empty()) shape = {layout.topics[0].id, layout.topics[0].partition_count};
    // A new topic or partition waits for a second sighting, by when every broker knows of it.
    const bool is_settled = std::exchange(seen_shape_, shape) == shape;
    try {
      topic_.tend(*sighting.told, faults);
      if (shape != clients_shape_) {
        clients_.reset();
        clients_shape_.reset();
        history_.tracker.abandon();
      }
      if (shape && is_settled && !clients_) {
        clients_.emplace(options_.for_librdkafka(), options_.probe.topic, options_.probe.timeout,
                         [this] { wake(); });
        clients_shape_ = shape;
      }
    } catch (const std::invalid_argument& error) {
      faults.push_back({ApiKey::produce, {model::cause::librdkafka, error.what()}});
    }
    partitions_ = choose_partitions(layout.partitions);
    history_.tracker.set_brokers(layout.brokers);
  });
}

void Prober::send_round() {
  if (!clients_) return;
  clients_->begin_round();
  for (const auto& [broker, partition] : partitions_)
    clients_->send(partition, history_.tracker.send(broker, Clock::now(), clients_->is_warm(partition)));
}

void Prober::take_news() {
  if (!clients_) return;
  const rdkafka::ProbeClients::News news = clients_->poll();
  const model::Instant now = Clock::now();
  const std::string& topic = options_.probe.topic;
  if (news.rejection) obstacles_[ApiKey::produce] = *news.rejection;
  for (const rd_kafka_resp_err_t error : news.read_errors) note_error(ApiKey::fetch, error);
  if (!news.arrivals.empty()) obstacles_.erase(ApiKey::fetch);
  for (const auto& [serial, offset] : news.arrivals) history_.tracker.read(serial, offset, now);
  for (const auto& [serial, error] : news.deliveries) {
    const bool is_sent = error == RD_KAFKA_RESP_ERR_NO_ERROR;
    count(is_sent ? Measure::sent : Measure::failed, topic, 1);
    if (is_sent) {
      obstacles_.erase(ApiKey::produce);
      history_.tracker.acknowledge(serial, now);
      continue;
    }
    count(Measure::errors, rd_kafka_err2name(error), 1);
    note_error(ApiKey::produce, error);
    if (obstacles_.contains(ApiKey::produce)) history_.tracker.abandon(serial);
    history_.tracker.fail(serial);
  }
  // Also when they are 0, so that the first failure shows as a rise.
  count(Measure::sent, topic, 0);
  count(Measure::failed, topic, 0);
  count(Measure::consumed, topic, static_cast<double>(news.arrivals.size()));
  count(Measure::requests, "", news.produce_requests.count);
  count(Measure::request_seconds, "", news.produce_requests.seconds);
}

// Any other error is a finding about the cluster, and no fault of the probe.
void Prober::note_error(ApiKey api, rd_kafka_resp_err_t error) {
  if (error != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) return;
  const std::string message =
      fmt::format("{}: {}; grant {} on it to the exporter's user",
                  model::named("the probe's topic", options_.probe.topic), rd_kafka_err2name(error),
                  api == ApiKey::produce ? "Write" : "Read");
  obstacles_[api] = {rd_kafka_err2name(error), message};
}

void Prober::count(Measure measure, std::string subject, double amount) {
  history_.counters.add({measure, probe_client(), "", std::move(subject)}, amount);
}

void Prober::publish() {
  auto facts = std::make_shared<model::ProbeFacts>();
  for (const auto& [broker, counts] : history_.tracker.counts()) {
    const bool has_been_probed = counts.records != model::ProbeCounts{}.records;
    if (has_been_probed || (clients_ && partitions_.contains(broker))) facts->brokers[broker] = counts;
  }
  facts->clients.counters = history_.counters.sample(options_.rate_window, Clock::now());
  if (clients_) {
    facts->clients.queued[probe_client()] = static_cast<double>(clients_->queued());
    for (const char* type : {"producer", "consumer"})
      facts->clients.instances[{probe_client(), type, "probe"}] = 1;
  }
  monitor_.update([&](model::Health& health) { health.probe = std::move(facts); });
}

}  // namespace tidemark::collect
