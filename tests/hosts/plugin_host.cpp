// An application that treats the plugin in ways that kcat does not. Usage: SCENARIO TOPIC PROPERTY=VALUE...
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <functional>
#include <thread>
#include <vector>

#include "rdkafka/client.hpp"

namespace {

using namespace tidemark::rdkafka;
using Topic = Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;

constexpr int patience_ms = 30'000;

struct Scene {
  std::string topic;
  Properties properties;

  [[nodiscard]] Client producer() const { return make_client(RD_KAFKA_PRODUCER, make_conf(properties)); }

  void send(const Client& producer, int count, std::size_t bytes = 10) const {
    const Topic handle(rd_kafka_topic_new(producer.get(), topic.c_str(), nullptr));
    std::string record(bytes, 'x');
    for (int i = 0; i < count; ++i)
      rd_kafka_produce(handle.get(), 0, RD_KAFKA_MSG_F_COPY, record.data(), record.size(), nullptr, 0,
                       nullptr);
  }

  void deliver(const Client& producer, int count, std::size_t bytes = 10) const {
    send(producer, count, bytes);
    rd_kafka_flush(producer.get(), patience_ms);
  }
};

std::ptrdiff_t entries(const char* directory) {
  return std::distance(std::filesystem::directory_iterator(directory), {});
}

void churn(const Scene& scene) {
  const auto threads_and_descriptors = [] {
    return std::pair(entries("/proc/self/task"), entries("/proc/self/fd"));
  };
  const auto before = threads_and_descriptors();
  for (int i = 0; i < 1000; ++i) std::ignore = scene.producer();
  for (int i = 0; i < 300 && threads_and_descriptors() != before; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  fmt::print("{}\n", threads_and_descriptors() == before ? "nothing left over" : "something left over");
}

void fork_between_records(const Scene& scene) {
  const Client parents = scene.producer();
  scene.deliver(parents, 10);
  if (const pid_t child = fork(); child > 0) {
    waitpid(child, nullptr, 0);
    scene.deliver(parents, 1);
    return;
  }
  scene.deliver(scene.producer(), 100);
  _exit(0);
}

void four_threads(const Scene& scene) {
  // A copy of a configuration loads the plugin again.
  const Client producer =
      make_client(RD_KAFKA_PRODUCER, Conf(rd_kafka_conf_dup(make_conf(scene.properties).get())));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread([&] { scene.deliver(producer, 10'000); });
}

// 40,000 records from four threads and 100 from short-lived producers, which a consumer reads meanwhile. The
// four also send a record each that is too large for the topic.
void everything_at_once(const Scene& scene) {
  const Client producer = scene.producer();
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      scene.deliver(producer, 10'000);
      scene.deliver(scene.producer(), 1, 200'000);
    });
  }
  for (int i = 0; i < 2; ++i) {
    threads.emplace_back([&] {
      for (int life = 0; life < 10; ++life) scene.deliver(scene.producer(), 5);
    });
  }
  const Client consumer = make_client(RD_KAFKA_CONSUMER, make_conf(scene.properties));
  const PartitionList topics(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(topics.get(), scene.topic.c_str(), RD_KAFKA_PARTITION_UA);
  rd_kafka_subscribe(consumer.get(), topics.get());
  for (int left = 40'100; left > 0;) {
    const Message message(rd_kafka_consumer_poll(consumer.get(), patience_ms));
    if (message && message->err == RD_KAFKA_RESP_ERR_NO_ERROR) --left;
  }
  rd_kafka_consumer_close(consumer.get());
}

// Six records to each of more topics than the plugin has shortcuts to. They fail by being purged.
void many_topics(const Scene& scene) {
  const Client producer = scene.producer();
  for (int round = 0; round < 3; ++round) {
    for (int number = 0; number < 600; ++number)
      Scene{fmt::format("{}-{}", scene.topic, number)}.send(producer, 2);
    rd_kafka_purge(producer.get(), RD_KAFKA_PURGE_F_QUEUE);
  }
}

void exit_without_closing(const Scene& scene) {
  Client producer = scene.producer();
  scene.deliver(producer, 25);
  std::ignore = producer.release();
}

void batch_to_a_missing_partition(const Scene& scene) {
  const Client producer = scene.producer();
  rd_kafka_topic_conf_t* conf = rd_kafka_topic_conf_new();

  rd_kafka_topic_conf_set_partitioner_cb(
      conf, [](const rd_kafka_topic_t*, const void*, std::size_t, std::int32_t, void*, void*) { return 99; });
  const Topic handle(rd_kafka_topic_new(producer.get(), scene.topic.c_str(), conf));
  scene.deliver(producer, 1);
  // The topic field is not an input of this call, so an application may leave anything in it.
  std::string key = "key";
  std::vector<rd_kafka_message_t> batch(
      3, {.rkt = reinterpret_cast<rd_kafka_topic_t*>(key.data()), .key = key.data(), .key_len = key.size()});
  rd_kafka_produce_batch(handle.get(), RD_KAFKA_PARTITION_UA, 0, batch.data(), 3);
}

void commit_once_well_and_twice_badly(const Scene& scene) {
  const Client consumer = make_client(RD_KAFKA_CONSUMER, make_conf(scene.properties));
  // A broker takes 4,096 bytes of metadata with a commit.
  for (const std::size_t metadata_bytes : {1U, 5000U, 5000U}) {
    const PartitionList offsets(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_t* entry =
        rd_kafka_topic_partition_list_add(offsets.get(), scene.topic.c_str(), 0);
    entry->offset = 0;
    entry->metadata = rd_kafka_mem_calloc(nullptr, metadata_bytes, 1);
    entry->metadata_size = metadata_bytes;
    rd_kafka_commit(consumer.get(), offsets.get(), 0);
  }
}

void close_with_records_queued(const Scene& scene) { scene.send(scene.producer(), 100); }

void fail_to_start_and_try_again(const Scene& scene) {
  Conf conf = make_conf(scene.properties);
  const auto fail_once = [](rd_kafka_conf_t* broken) {
    rd_kafka_conf_set(broken, "security.protocol", "ssl", nullptr, 0);
    rd_kafka_conf_set(broken, "ssl.ca.location", "absent.pem", nullptr, 0);
    std::array<char, 512> reason{};
    if (rd_kafka_new(RD_KAFKA_PRODUCER, broken, reason.data(), reason.size()) != nullptr)
      throw std::logic_error("it started");
  };
  fail_once(make_conf(scene.properties).get());
  fail_once(conf.get());
  fail_once(conf.get());
  rd_kafka_conf_set(conf.get(), "security.protocol", "plaintext", nullptr, 0);
  scene.deliver(make_client(RD_KAFKA_PRODUCER, std::move(conf)), 7);
}

// Appends its statistics to standard output, until it is killed.
void deliver_and_print_statistics(const Scene& scene) {
  Conf conf = make_conf(scene.properties);
  rd_kafka_conf_set_stats_cb(conf.get(), [](rd_kafka_t*, char* json, std::size_t, void*) {
    fmt::print("{}\n", json);
    std::ignore = std::fflush(stdout);
    return 0;
  });
  const Client producer = make_client(RD_KAFKA_PRODUCER, std::move(conf));
  scene.send(producer, 100);
  while (true) rd_kafka_poll(producer.get(), patience_ms);
}

void send_and_never_poll(const Scene& scene) {
  const Client producer = scene.producer();
  scene.send(producer, 40);
  pause();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  Scene scene{arguments.at(1)};
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    const std::size_t equals = arguments[i].find('=');
    scene.properties[arguments[i].substr(0, equals)] = arguments[i].substr(equals + 1);
  }
  const std::map<std::string, std::function<void(const Scene&)>> scenarios = {
      {"churn", churn},
      {"fork", fork_between_records},
      {"close", close_with_records_queued},
      {"retry", fail_to_start_and_try_again},
      {"threads", four_threads},
      {"many-topics", many_topics},
      {"everything", everything_at_once},
      {"exit", exit_without_closing},
      {"batch", batch_to_a_missing_partition},
      {"commit", commit_once_well_and_twice_badly},
      {"statistics", deliver_and_print_statistics},
      {"never-poll", send_and_never_poll},
  };
  scenarios.at(arguments.at(0))(scene);
  return 0;
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  return 1;
}
