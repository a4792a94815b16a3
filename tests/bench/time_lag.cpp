// How far lag in seconds is from the timestamps that a consumer reads, by the third cycle after a cold start.
#include <fmt/format.h>

#include <future>
#include <list>

#include "support/scene.hpp"
#include "support/stamped.hpp"
#include "support/traffic_shapes.hpp"

namespace {

using namespace tidemark;
using namespace tidemark::test;
using model::Millis;
using model::Offset;

constexpr int topic_count = 4;
constexpr int partition_count = 3;
constexpr int group_count = 3;
constexpr int cold_starts = 20;
constexpr int cycles = 3;
constexpr std::size_t records_per_partition = 20'000;
constexpr double infinity = std::numeric_limits<double>::infinity();

// Topics with a history of that shape. Unless it is bursty, their traffic goes on.
class Topics {
 public:
  Topics(Shape shape, std::mt19937_64& random) {
    for (int i = 0; i < topic_count; ++i) {
      names.push_back(create_topic(partition_count));
      for (int partition = 0; partition < partition_count; ++partition)
        writers_.emplace_back(names.back(), partition, rdkafka::Properties{{"linger.ms", "1"}});
    }
    const Millis now = wall_millis();
    for (Writer& writer : writers_) writer.write(stamps_of(shape, records_per_partition, now, random));
    if (shape == Shape::bursty) return;
    const Millis spacing = shape == Shape::steady ? 33 : 6;
    traffic_ = std::jthread([this, now, spacing](const std::stop_token& stop) { go_on(now, spacing, stop); });
  }

  [[nodiscard]] Offset end() const { return end_; }

  std::vector<std::string> names;

 private:
  void go_on(Millis next, Millis spacing, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::vector<Millis> stamps;
      for (const Millis now = wall_millis(); next <= now; next += spacing) stamps.push_back(next);
      for (Writer& writer : writers_) writer.write(stamps);
      end_ += std::ssize(stamps);
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  std::list<Writer> writers_;
  std::atomic<Offset> end_ = records_per_partition;
  std::jthread traffic_;
};

// Starts an exporter with the default settings, and returns a scrape of each of its first cycles.
std::vector<Scrape> first_cycles(const std::vector<std::string>& groups) {
  std::string file;
  for (const std::string& group : groups)
    file += fmt::format("[[groups]]\nname = '{}'\nmax_lag_time = '5s'\n", group);
  TempDir dir;
  Exporter exporter =
      Exporter::started_by({build_path("tidemark"), "--web.listen-address=127.0.0.1:0", kafka().server_flag(),
                            "--config.file=" + dir.write("tidemark.toml", file),
                            fmt::format("--group.filter={}", fmt::join(groups, "|"))});
  std::vector<Scrape> scrapes;
  const auto stalled = [](const Scrape& scrape) {
    return scrape.value("kafka_consumergroup_stalled_seconds");
  };
  for (int cycle = 1; cycle <= cycles; ++cycle) {
    const auto before = scrapes.empty() ? absent : stalled(scrapes.back());
    await("a cycle", [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      return stalled(exporter.scrape()) != before;
    });
    scrapes.push_back(exporter.scrape());
    if (scrapes.back().value("tidemark_kafka_requests_total", {{"api", "ListGroups"}}) !=
        cycle * Kafka::broker_count)
      throw std::runtime_error("a cycle was missed; the machine is too busy");
  }
  return scrapes;
}

// Each group is behind on each topic by anything from a few records to nearly all.
std::vector<std::string> commit_at_random(const Topics& topics, std::mt19937_64& random) {
  std::uniform_real_distribution share(0.0, 1.0);
  std::vector<std::string> groups;
  for (int i = 0; i < group_count; ++i) {
    groups.push_back(unique_name("group"));
    for (const std::string& topic : topics.names) {
      const double scale = std::pow(static_cast<double>(records_per_partition - 1), share(random));
      std::map<int, Offset> offsets;
      for (int partition = 0; partition < partition_count; ++partition)
        offsets[partition] = topics.end() - 1 - std::llround(scale * share(random));
      commit({groups.back()}, topic, offsets);
    }
  }
  return groups;
}

// Commits are read right after the groups.
double time_of(const Scrape& scrape) {
  return scrape.value("tidemark_collector_last_success_timestamp_seconds", {{"collector", "groups"}}).value();
}

// In seconds: the truth, and each method's answer.
struct Ages {
  double truth = 0;
  double tidemark = 0;
  double from_polls = 0;
  double from_log_ends = 0;
};

using Logs = std::map<std::pair<std::string, int>, std::map<Offset, Millis>>;

Ages ages_of(const Series& exported, const std::vector<Scrape>& scrapes, const Logs& logs) {
  const std::string& topic = exported.labels.at("topic");
  const double now = time_of(scrapes.back());
  Ages ages{.tidemark = exported.value};
  for (int partition = 0; partition < partition_count; ++partition) {
    const auto age_at = [&](double offset) {
      return now - (static_cast<double>(logs.at({topic, partition}).at(std::llround(offset))) / 1000);
    };
    const auto end_in = [&](const Scrape& scrape) {
      const Labels labels{{"topic", topic}, {"partition", std::to_string(partition)}};
      return scrape.value("kafka_topic_partition_current_offset", labels).value();
    };
    const Labels reader = of(exported.labels.at("consumergroup"), topic, partition);
    const double committed = scrapes.back().value("kafka_consumergroup_current_offset", reader).value();
    const double end = end_in(scrapes.back());
    const double rate = (end - end_in(scrapes.front())) / (now - time_of(scrapes.front()));
    ages.truth = std::max(ages.truth, age_at(committed));
    ages.from_polls = std::max(ages.from_polls, rate > 0 ? (end - committed) / rate : infinity);
    ages.from_log_ends =
        std::max(ages.from_log_ends, std::lerp(age_at(0), age_at(end - 1), committed / (end - 1)));
  }
  return ages;
}

void print_row(std::string_view shape, std::string_view method, const std::vector<Ages>& all,
               double Ages::* answer) {
  std::vector<double> errors;
  std::size_t close = 0;
  for (const Ages& ages : all) {
    const double error = std::abs(ages.*answer - ages.truth);
    errors.push_back(100 * error / ages.truth);
    close += error <= std::max(0.1, ages.truth / 100) ? 1 : 0;
  }
  std::ranges::sort(errors);
  fmt::print("| {} | {} | {} of {} | {:.2f}% | {:.2f}% |\n", shape, method, close, all.size(),
             errors[errors.size() / 2], errors.back());
}

void measure(std::string_view name, Shape shape) {
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937_64 random(seed);
  std::vector<std::future<std::vector<Scrape>>> runs;
  std::vector<std::string> topic_names;
  {
    const Topics topics(shape, random);
    topic_names = topics.names;
    for (int i = 0; i < cold_starts; ++i) {
      runs.push_back(std::async(std::launch::async, first_cycles, commit_at_random(topics, random)));
      runs.back().wait_for(std::chrono::seconds(2));
    }
    for (const auto& run : runs) run.wait();
  }
  Logs logs;
  for (const std::string& topic : topic_names) {
    for (int partition = 0; partition < partition_count; ++partition)
      logs[{topic, partition}] = read_stamps(topic, partition);
  }
  std::vector<Ages> all;
  double look_ups = 0;
  for (auto& run : runs) {
    const std::vector<Scrape> scrapes = run.get();
    look_ups += scrapes.back().value("tidemark_lag_lookups_total").value() / cold_starts;
    for (const Series& exported : scrapes.back().find("kafka_consumergroup_lag_seconds"))
      all.push_back(ages_of(exported, scrapes, logs));
  }
  const auto [youngest, oldest] = std::ranges::minmax(all, {}, &Ages::truth);
  print_row(fmt::format("{}, {:.0f} to {:.0f} s behind", name, youngest.truth, oldest.truth),
            fmt::format("Tidemark, with {:.0f} look-ups", look_ups), all, &Ages::tidemark);
  print_row("", "Linear, from the polled end offsets", all, &Ages::from_polls);
  print_row("", "Linear, between the first and last record", all, &Ages::from_log_ends);
  for (const std::string& topic : topic_names) delete_topic(topic);
}

}  // namespace

int main() {
  try {
    fmt::print("| Traffic | Method | Within 1% or 100 ms | Median error | Worst |\n|---|---|---|---|---|\n");
    measure("Steady", Shape::steady);
    measure("Bursty", Shape::bursty);
    measure("Idle, then busy", Shape::idle_then_busy);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::ignore = std::fputs((std::string(error.what()) + "\n").c_str(), stderr);
    return EXIT_FAILURE;
  }
}
