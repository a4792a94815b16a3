#include "soak/faults.hpp"

#include <algorithm>
#include <csignal>

#include "support/outage.hpp"
#include "support/scene.hpp"

namespace tidemark::soak {
namespace {

int choose_victim(Scene& scene) {
  const int broker = brokers.at(scene.random() % brokers.size());
  scene.watch.excuse(broker);
  return broker;
}

// For longer than a value may be old, so that one that was carried over would show.
void endure(Scene& scene, int broker) {
  const model::Instant end =
      model::Clock::now() + greatest_age + std::chrono::milliseconds(500 + (scene.random() % 2000));
  scene.exporter.wait_for("tidemark_broker_up", {{"broker", std::to_string(broker)}}, 0);
  test::promtool_findings(scene.exporter.scrape());
  std::this_thread::sleep_until(end);
}

void kill_one(Scene& scene) {
  const int broker = choose_victim(scene);
  scene.cluster.stop(broker, SIGKILL);
  endure(scene, broker);
  scene.cluster.start(broker);
}

void hang_one(Scene& scene) {
  const int broker = choose_victim(scene);
  const test::Suspension hang(scene.cluster.process(broker));
  endure(scene, broker);
}

void restart_each(Scene& scene) {
  for (const int broker : brokers) {
    scene.cluster.await_wholeness();
    scene.watch.await_recovery();
    scene.watch.excuse(broker);
    scene.cluster.stop(broker, SIGTERM);
    scene.cluster.start(broker);
  }
}

void move_one_away(Scene& scene) {
  const int broker = choose_victim(scene);
  scene.cluster.stop(broker, SIGTERM);
  scene.cluster.give_new_address(broker);
  scene.cluster.start(broker);
}

void harm_a_network(Scene& scene, test::Proxy::Harm harm) {
  const int broker = choose_victim(scene);
  scene.cluster.proxy(broker).harm(harm, scene.random() % 4 != 0);
  endure(scene, broker);
  scene.cluster.proxy(broker).harm(test::Proxy::Harm::none);
}

// Every partition gets another leader, since they are shifted by one or two.
void shift_leaders(Scene& scene, const std::string& topic, std::size_t replicas) {
  const test::Scrape before = scene.exporter.scrape();
  const auto leaders = before.find("kafka_topic_partition_leader", {{"topic", topic}});
  Placement placement(leaders.size());
  for (const test::Series& leader : leaders) {
    const std::size_t first = static_cast<std::size_t>(leader.value) + (scene.random() % 2);
    for (std::size_t i = 0; i < replicas; ++i)
      placement.at(std::stoul(leader.labels.at("partition")))
          .push_back(brokers.at((first + i) % brokers.size()));
  }
  scene.cluster.reassign(topic, placement);
}

void reassign(Scene& scene) {
  shift_leaders(scene, spread_topic, 2);
  scene.watch.await_recovery();
  shift_leaders(scene, spread_topic, 3);
}

}  // namespace

std::vector<Fault> all_faults() {
  using enum test::Proxy::Harm;
  return {{"kill", kill_one},
          {"hang", hang_one},
          {"rolling restart", restart_each},
          {"new address", move_one_away},
          {"leader moves", [](Scene& scene) { shift_leaders(scene, spread_topic, 3); }},
          {"coordinator moves", [](Scene& scene) { shift_leaders(scene, "__consumer_offsets", 3); }},
          {"reassignment", reassign},
          {"cut replies", [](Scene& scene) { harm_a_network(scene, cut_mid_reply); }},
          {"dripping replies", [](Scene& scene) { harm_a_network(scene, drip); }}};
}

}  // namespace tidemark::soak
