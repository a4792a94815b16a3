// Creates the reference workload's topics, and runs its producer and consumers until SIGINT or SIGTERM.
// The file that TIDEMARK_TROUBLE_FILE names may say "lag", "errors" or "drop" at any time, to make that go
// wrong.
#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "demo/workload.hpp"
#include "rdkafka/creating.hpp"

namespace {

using namespace tidemark;

void create_topics(const rdkafka::Properties& properties) {
  rdkafka::Admin admin({.properties = properties, .timeout = std::chrono::seconds(30)},
                       rdkafka::Admin::Use::topics);
  std::vector<rdkafka::NewTopic> topics;
  topics.reserve(demo::streams.size());
  for (const demo::Stream& stream : demo::streams) {
    topics.push_back(
        {stream.topic,
         demo::partition_count,
         1,
         {{"retention.ms", "604800000"}, {"min.insync.replicas", "1"}, {"compression.type", "snappy"}}});
  }
  rdkafka::create_topics(admin, topics);
}

demo::Trouble read_trouble() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  const char* path = std::getenv("TIDEMARK_TROUBLE_FILE");
  std::string word;
  if (path != nullptr) std::ifstream(path) >> word;
  if (word == "lag") return demo::Trouble::lag;
  if (word == "delay") return demo::Trouble::delay;
  if (word == "errors") return demo::Trouble::errors;
  return word == "drop" ? demo::Trouble::drop : demo::Trouble::none;
}

void run(const rdkafka::Properties& properties) {
  rdkafka::Properties unreported = properties;
  unreported.erase("plugin.library.paths");
  create_topics(unreported);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::atomic<demo::Trouble> trouble{};
  std::vector<std::jthread> services;
  services.emplace_back(
      [&](const std::stop_token& stop) { demo::produce_events(properties, trouble, stop); });
  for (const demo::Service& service : demo::consumers) {
    services.emplace_back(
        [&](const std::stop_token& stop) { demo::consume_events(properties, service, trouble, stop); });
  }
  fmt::print(stderr, "the workload is running\n");
  const timespec pause{.tv_nsec = 200'000'000};
  while (sigtimedwait(&signals, nullptr, &pause) < 0) trouble = read_trouble();
  for (std::jthread& service : services) service.request_stop();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    rdkafka::Properties properties;
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
      const std::size_t equals = argument.find('=');
      if (equals == std::string::npos)
        throw std::invalid_argument("each argument is a librdkafka PROPERTY=VALUE");
      properties[argument.substr(0, equals)] = argument.substr(equals + 1);
    }
    if (!properties.contains("bootstrap.servers"))
      throw std::invalid_argument("give bootstrap.servers=HOST:PORT");
    rdkafka::make_conf(properties);
    run(properties);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::ignore = std::fputs((std::string("tidemark-workload: ") + error.what() + "\n").c_str(), stderr);
    return EXIT_FAILURE;
  }
}
