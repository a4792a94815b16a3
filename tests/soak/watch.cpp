#include "soak/watch.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "soak/cluster.hpp"
#include "support/wait.hpp"

namespace tidemark::soak {
namespace {

using namespace std::chrono_literals;
using model::Clock;
using test::Scrape;
using test::Series;

// Without the labels that faults change for good.
std::string identity_of(const Series& series) {
  std::string key = series.name;
  for (const auto& [name, value] : series.labels) {
    if (name != "address" && name != "coordinator") key += fmt::format(" {}={}", name, value);
  }
  return key;
}

// The probe's series follow its own topic's leaders.
bool must_come_back(const Series& series) {
  return series.name.starts_with("kafka_") && !series.name.starts_with("kafka_probe_") &&
         !series.labels.contains("application");
}

std::optional<double> cycle_of(const Scrape& scrape) {
  return scrape.value("tidemark_collector_last_success_timestamp_seconds", {{"collector", "metadata"}});
}

}  // namespace

Watch::Watch(test::Exporter& exporter, const Workload& workload) : exporter_(exporter), workload_(workload) {
  const model::Instant start = Clock::now();
  const Scrape first = exporter.wait_until("a whole rate window", [&](const Scrape& latest) {
    tallies_.emplace_back(Clock::now(), workload_.tally());
    return Clock::now() > start + rate_window + 2s && find_shortfall(latest).empty() &&
           latest.value("kafka_topic_size_bytes", {{"topic", "tidemark-probe"}});
  });
  for (const Series& series : first.all()) {
    if (must_come_back(series)) expected_series_.insert(identity_of(series));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(200ms)) {
      try {
        check_one_scrape();
      } catch (const std::exception& error) {
        complain("unreadable", std::string("a scrape cannot be read: ") + error.what());
      }
    }
  });
}

void Watch::excuse(int broker) {
  const std::scoped_lock lock(mutex_);
  excused_.insert(broker);
}

int Watch::await_recovery() {
  constexpr int most_cycles = 3;
  int cycles = 0;
  std::string overdue;
  // A cycle that gets no metadata is not counted, so time is too: four of the longest spacings, and a
  // timeout.
  const model::Instant latest_time = Clock::now() + 9s;
  auto cycle = cycle_of(exporter_.scrape());
  const bool is_back = test::eventually([&] {
    const Scrape latest = exporter_.scrape();
    cycles += std::exchange(cycle, cycle_of(latest)) != cycle_of(latest) ? 1 : 0;
    const std::string shortfall = find_shortfall(latest);
    if ((cycles > most_cycles || Clock::now() > latest_time) && overdue.empty()) overdue = shortfall;
    return shortfall.empty();
  });
  if (!is_back) throw std::runtime_error("it does not recover; " + overdue + "\n" + exporter_.log());
  EXPECT_EQ(overdue, "") << "after three cycles; it took " << cycles;
  const std::scoped_lock lock(mutex_);
  excused_.clear();
  return cycles;
}

Watch::Figures Watch::figures() const {
  const std::scoped_lock lock(mutex_);
  return figures_;
}

std::string Watch::find_shortfall(const Scrape& scrape) const {
  if (scrape.value("tidemark_broker_up") != brokers.size()) return "a broker is not up";
  if (scrape.value("kafka_topic_under_replicated_partitions") != 0) return "a partition is under-replicated";
  for (const Series& success : scrape.find("tidemark_collector_success")) {
    if (success.value != 1) return "this fails: " + identity_of(success);
  }
  std::set<std::string> missing = expected_series_;
  for (const Series& series : scrape.all()) missing.erase(identity_of(series));
  return missing.empty() ? "" : "this is missing: " + *missing.begin();
}

const Tally& Watch::tally_at(model::Instant time) const {
  const auto later = std::ranges::find_if(tallies_, [&](const auto& entry) { return entry.first > time; });
  return (later == tallies_.begin() ? later : std::prev(later))->second;
}

void Watch::check_one_scrape() {
  std::unique_lock lock(mutex_);
  std::set<int> excused = excused_;
  lock.unlock();
  const model::Instant asked = Clock::now();
  test::HttpReply reply = test::http_get(exporter_.url("/metrics"));
  const model::Duration took = Clock::now() - asked;
  lock.lock();
  excused.insert(excused_.begin(), excused_.end());
  figures_ = {figures_.scrapes + 1, std::max(figures_.slowest, took)};
  lock.unlock();
  if (reply.status != 200 || took > 1s)
    complain("slow",
             fmt::format("a scrape gave status {} after {} s", reply.status, model::in_seconds(took)));

  const Tally now = workload_.tally();
  tallies_.emplace_back(Clock::now(), now);
  while (tallies_.front().first < asked - 2 * (greatest_age + rate_window)) tallies_.pop_front();
  const Scrape scrape(std::move(reply.body));
  check_values(scrape, {now, tally_at(asked - greatest_age), tally_at(asked - greatest_age - rate_window)});
  for (const int broker : brokers) {
    const std::string topic = pinned_topic(broker);
    if (!excused.contains(broker) &&
        !scrape.value("kafka_topic_partition_current_offset", {{"topic", topic}}))
      complain(topic, fmt::format("broker {} is healthy, and its offsets are absent", broker));
  }
}

void Watch::check_values(const Scrape& scrape, Evidence evidence) {
  for (const Series& series : scrape.all()) {
    std::string flaw = find_flaw(series, evidence);
    if (series.name.ends_with("_total") && !series.name.starts_with("kafka_probe_") &&
        std::exchange(counters_[identity_of(series)], series.value) > series.value)
      flaw = "is a counter that fell";
    if (!flaw.empty())
      complain(series.name, fmt::format("{} at {} {}", identity_of(series), series.value, flaw));
  }
}

// A lasting flaw would otherwise be told five times a second.
void Watch::complain(const std::string& key, const std::string& message) {
  if (Clock::now() - std::exchange(complaints_[key], Clock::now()) > 5s) ADD_FAILURE() << message;
}

}  // namespace tidemark::soak
