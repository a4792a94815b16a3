// What the plugin costs a producer that does nothing but send small records as fast as it can.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <random>

#include "support/lone_broker.hpp"
#include "support/scene.hpp"

namespace {

using namespace tidemark;
using namespace tidemark::test;

constexpr const char* topic_name = "shop.orders.created.v1";
constexpr std::size_t record_bytes = 100;
constexpr int records_per_run = 100'000;
// Producers are made anew for each set, since one may be lucky in where its memory lies.
constexpr int sets = 20;
constexpr int rounds_per_set = 5;
constexpr int patience_ms = 60'000;

struct Cost {
  double seconds = 0;
  double cpu_seconds = 0;
};

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

class Contender {
 public:
  explicit Contender(const rdkafka::Properties& properties)
      : producer_(rdkafka::make_client(RD_KAFKA_PRODUCER, rdkafka::make_conf(properties))),
        topic_(rd_kafka_topic_new(producer_.get(), topic_name, nullptr)) {}

  // From the first record to the last acknowledgement.
  Cost run(int thread_count) {
    const Cost start{seconds_on(CLOCK_MONOTONIC), seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
    std::vector<std::jthread> threads(static_cast<std::size_t>(thread_count));
    for (std::jthread& thread : threads) thread = std::jthread([&] { send(records_per_run / thread_count); });
    threads.clear();
    if (rd_kafka_flush(producer_.get(), patience_ms) != RD_KAFKA_RESP_ERR_NO_ERROR)
      throw std::runtime_error("the broker does not take the records");
    return {seconds_on(CLOCK_MONOTONIC) - start.seconds,
            seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start.cpu_seconds};
  }

 private:
  void send(int count) {
    std::string record(record_bytes, 'x');
    for (int i = 0; i < count; ++i) {
      rd_kafka_produce(topic_.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY | RD_KAFKA_MSG_F_BLOCK,
                       record.data(), record.size(), nullptr, 0, nullptr);
    }
  }

  rdkafka::Client producer_;
  rdkafka::Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic_;
};

// The twin has no plugin either, and so shows the noise.
enum Role : std::uint8_t { baseline, with_plugin, twin };
using Round = std::array<Cost, 3>;

std::vector<Round> race(const rdkafka::Properties& plain, int threads) {
  std::mt19937 random(1);
  std::array order{baseline, with_plugin, twin};
  std::vector<Round> rounds;
  for (int set = 0; set < sets; ++set) {
    std::map<Role, Contender> contenders;
    for (const Role role : order) {
      rdkafka::Properties properties = plain;
      if (role == with_plugin) properties["plugin.library.paths"] = build_path("tidemark-plugin.so");
      // The first run connects and warms up.
      contenders.try_emplace(role, properties).first->second.run(threads);
    }
    for (int i = 0; i < rounds_per_set; ++i) {
      std::ranges::shuffle(order, random);
      Round& round = rounds.emplace_back();
      for (const Role role : order) round.at(role) = contenders.at(role).run(threads);
    }
  }
  return rounds;
}

struct Median {
  double value = 0;
  // Half the width of its 95% confidence interval, by rank.
  double margin = 0;
};

Median median_of(const std::vector<Round>& rounds, const std::function<double(const Round&)>& figure) {
  std::vector<double> values(rounds.size());
  std::ranges::transform(rounds, values.begin(), figure);
  std::ranges::sort(values);
  const std::size_t middle = values.size() / 2;
  const auto reach = static_cast<std::size_t>(std::ceil(0.98 * std::sqrt(values.size())));
  return {values.at(middle), (values.at(middle + reach) - values.at(middle - reach)) / 2};
}

void print_rows(int threads, const std::vector<Round>& rounds) {
  const auto base = [&](double Cost::* clock) {
    return median_of(rounds, [&](const Round& round) { return round[baseline].*clock; }).value /
           records_per_run;
  };
  fmt::print("| {} | Without the plugin | {:.2f} million records a second | {:.0f} ns |\n", threads,
             1e-6 / base(&Cost::seconds), 1e9 * base(&Cost::cpu_seconds));
  for (const Role role : {with_plugin, twin}) {
    const Median speed = median_of(
        rounds, [&](const Round& round) { return round[baseline].seconds / round.at(role).seconds; });
    const Median cpu = median_of(
        rounds, [&](const Round& round) { return round.at(role).cpu_seconds / round[baseline].cpu_seconds; });
    fmt::print("| | {} | {:.3f} ± {:.3f} | {:.3f} ± {:.3f} |\n",
               role == twin ? "Without it again, as a ratio" : "With it, as a ratio", speed.value,
               speed.margin, cpu.value, cpu.margin);
  }
}

void measure() {
  // The log is cut as it grows, or it would take 8 GB.
  const LoneBroker broker({.properties =
                               "log.segment.bytes=67108864\nlog.retention.bytes=1\n"
                               "log.retention.check.interval.ms=1000\nlog.segment.delete.delay.ms=0\n"
                               "log.initial.task.delay.ms=0\n"});
  broker.run_tool("TopicCommand", {"--create", "--topic", topic_name, "--partitions", "4"});
  Exporter exporter({"--clients.listen-address=127.0.0.1:0"});
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs yet.
  setenv("TIDEMARK_URL", exporter.clients_url().c_str(), 1);

  fmt::print("librdkafka {}\n\n| Threads | Producer | Throughput | CPU per record |\n|---|---|---|---|\n",
             rd_kafka_version_str());
  double sent = 0;
  for (const int threads : {1, 4}) {
    const std::vector<Round> rounds = race({{"bootstrap.servers", broker.address()}}, threads);
    // A plugin that counted nothing would be cheap.
    sent += sets * (rounds_per_set + 1) * records_per_run;
    exporter.wait_for("kafka_producer_records_sent_total", {}, sent);
    print_rows(threads, rounds);
  }
}

}  // namespace

int main() try {
  measure();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::ignore = std::fputs((std::string(error.what()) + "\n").c_str(), stderr);
  return EXIT_FAILURE;
}
