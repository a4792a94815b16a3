// Plays every fault in a seeded order, round after round for SOAK_MINUTES, or else once.
#include <fmt/core.h>

#include "auth/secrets.hpp"
#include "soak/faults.hpp"
#include "support/scene.hpp"

namespace tidemark::soak {
namespace {

struct Footprint {
  double megabytes = 0;
  double descriptors = 0;
  double threads = 0;
};

// Memory leaves out the pages of code, which the kernel reads in and drops as it likes.
Footprint footprint_of(test::Exporter& exporter) {
  return {exporter.process().status("RssAnon") * 1024 / 1e6, *exporter.scrape().value("process_open_fds"),
          exporter.process().status("Threads")};
}

unsigned number_from(const char* variable, unsigned otherwise) {
  const std::string text = auth::environment(variable);
  return text.empty() ? otherwise : static_cast<unsigned>(std::stoul(text));
}

// An application that restarts with each fault.
void report_for_instance(const test::Exporter& exporter, std::size_t instance) {
  const std::string report = fmt::format(
      R"({{"version":1,"application":"shop","clients":[{{"instance":"{}","type":"producer","client_id":"shop",)"
      R"("age_ms":1000,"topics":[{{"name":"orders","sent":10,"failed":0}}]}}]}})",
      instance);
  EXPECT_EQ(test::http_post(exporter.clients_url("/v1/reports"), report).status, 200);
}

TEST(Soak, EveryScrapeIsQuickAndTrueAndNothingPilesUp) {
  const unsigned seed = number_from("SOAK_SEED", 1);
  Cluster cluster;
  const Workload workload(cluster.direct_servers());
  // The defaults' proportions, at five times their pace.
  test::Exporter exporter(
      {"--kafka.server=" + cluster.proxied_servers(), "--collect.interval=1s", "--collect.timeout=3s",
       "--collect.slow-interval=6s", fmt::format("--collect.rate-window={}s", rate_window.count()),
       "--probe.enabled", "--probe.create-topic", "--clients.listen-address=127.0.0.1:0"},
      Arguments{test::with_current_librdkafka()} + test::under_memory_cap(128));
  const test::Socket idle = test::Socket::connect_to(exporter.port());
  Watch watch(exporter, workload);
  Scene scene{cluster, exporter, watch, std::mt19937(seed)};
  const Footprint first = footprint_of(exporter);
  const model::Instant start = model::Clock::now();
  const model::Instant end = start + std::chrono::minutes(number_from("SOAK_MINUTES", 0));
  fmt::print("Seed {}\n{:>7}  {:<18} {:>6} {:>6} {:>11} {:>7}\n", seed, "seconds", "fault", "cycles", "MB",
             "descriptors", "threads");

  std::size_t played = 0;
  for (std::vector<Fault> faults = all_faults(); played == 0 || model::Clock::now() < end;) {
    std::ranges::shuffle(faults, scene.random);
    for (const Fault& fault : faults) {
      if (played >= faults.size() && model::Clock::now() >= end) break;
      report_for_instance(exporter, ++played);
      fault.play(scene);
      cluster.await_wholeness();
      const int cycles = watch.await_recovery();
      const Footprint now = footprint_of(exporter);
      fmt::print("{:7.0f}  {:<18} {:6} {:6.1f} {:11} {:7}\n", model::in_seconds(model::Clock::now() - start),
                 fault.name, cycles, now.megabytes, now.descriptors, now.threads);
      std::ignore = std::fflush(stdout);
      // Each of its four sets of connections is made only as it is needed.
      EXPECT_LE(now.descriptors, first.descriptors + 12);
      EXPECT_LE(now.threads, first.threads + 2);
      EXPECT_LE(now.megabytes, first.megabytes + 4);
      // A long run also has calm spells, in which no broker is excused.
      if (model::Clock::now() < end) std::this_thread::sleep_for(std::chrono::seconds(scene.random() % 40));
    }
  }

  test::await("the idle connection to be closed", [&] {
    return exporter.scrape().value("tidemark_http_refusals_total", {{"limit", "idle_time"}}) == 1;
  });
  EXPECT_EQ(idle.receive(1), "");
  const Watch::Figures figures = watch.figures();
  fmt::print("{} faults, {} scrapes, the slowest in {:.0f} ms\n", played, figures.scrapes,
             1000 * model::in_seconds(figures.slowest));
  if (HasFailure()) fmt::print("The exporter's log:\n{}", exporter.log());
}

}  // namespace
}  // namespace tidemark::soak
