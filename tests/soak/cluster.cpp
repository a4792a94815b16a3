#include "soak/cluster.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/kafka.hpp"
#include "support/wait.hpp"

namespace tidemark::soak {
namespace {

using nlohmann::json;
using test::loopback;

constexpr int controller_id = 9;

// Null if there is no answer.
json metadata_from(const std::string& servers) {
  const test::Finished listing =
      test::run({"kcat", "-b", servers, "-L", "-J", "-m", "2", "-X", "log_level=0"});
  return listing.status == 0 ? json::parse(listing.output.substr(listing.output.find('{'))) : json();
}

bool is_whole(const json& metadata) {
  if (metadata.is_null() || metadata["brokers"].size() != brokers.size()) return false;
  for (const json& topic : metadata["topics"]) {
    for (const json& partition : topic["partitions"]) {
      if (partition["leader"] == -1 || partition["isrs"].size() != partition["replicas"].size()) return false;
    }
  }
  return true;
}

}  // namespace

Cluster::Cluster() {
  controller_ =
      launch(controller_id, "process.roles=controller\nlisteners=CONTROLLER://" + loopback(controller_port_));
  for (const int broker : brokers) {
    nodes_[broker];
    give_new_address(broker);
    start(broker);
  }
  await_wholeness();
}

std::unique_ptr<test::Process> Cluster::launch(int node, const std::string& properties) {
  dir_.write(fmt::format("{}/broker.properties", node),
             fmt::format(R"(node.id={}
controller.quorum.voters={}@{}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT,CONTROLLER:PLAINTEXT
offsets.topic.replication.factor=3
broker.session.timeout.ms=5000
broker.heartbeat.interval.ms=500
auto.leader.rebalance.enable=false
{}
)",
                         node, controller_id, loopback(controller_port_), properties));
  return std::make_unique<test::Process>(
      Arguments{test::source_path("scripts/kafka.sh"), "broker", dir_.path(std::to_string(node))});
}

std::string Cluster::direct_servers() const {
  std::vector<std::string> servers;
  servers.reserve(nodes_.size());
  for (const auto& [broker, node] : nodes_) servers.push_back(loopback(node.direct_port));
  return fmt::format("{}", fmt::join(servers, ","));
}

std::string Cluster::proxied_servers() const { return loopback(nodes_.at(brokers[0]).proxy_port); }

void Cluster::stop(int broker, int signal) {
  process(broker).signal(signal);
  process(broker).wait();
}

void Cluster::start(int broker) {
  Node& node = nodes_.at(broker);
  node.process = launch(broker, fmt::format(R"(process.roles=broker
listeners=PLAINTEXT://{0},PROXIED://{1}
advertised.listeners=PLAINTEXT://{0},PROXIED://{2})",
                                            loopback(node.direct_port), loopback(node.port_behind_proxy),
                                            loopback(node.proxy_port)));
}

void Cluster::give_new_address(int broker) {
  Node& node = nodes_.at(broker);
  node.proxy_port = test::free_port();
  node.proxy = std::make_unique<test::Proxy>(node.proxy_port, node.port_behind_proxy);
}

void Cluster::reassign(const std::string& topic, const Placement& placement) const {
  json plan{{"version", 1}};
  for (std::size_t i = 0; i < placement.size(); ++i)
    plan["partitions"].push_back({{"topic", topic}, {"partition", i}, {"replicas", placement[i]}});
  test::TempDir dir;
  test::must_run(test::Kafka::tool("reassign.ReassignPartitionsCommand", direct_servers()) +
                 Arguments{"--execute", "--reassignment-json-file", dir.write("plan.json", plan.dump())});
  test::await("the replicas to move", [&] { return is_placed(topic, placement, false); });
  test::must_run(test::Kafka::tool("LeaderElectionCommand", direct_servers()) +
                 Arguments{"--election-type", "preferred", "--all-topic-partitions"});
  test::await("the leaders to move", [&] { return is_placed(topic, placement, true); });
}

bool Cluster::is_placed(const std::string& topic, const Placement& placement, bool with_leaders) const {
  const json metadata = metadata_from(direct_servers());
  if (!is_whole(metadata)) return false;
  const auto& topics = metadata["topics"];
  const auto found =
      std::find_if(topics.begin(), topics.end(), [&](const json& one) { return one["topic"] == topic; });
  for (const json& partition : found->at("partitions")) {
    const std::vector<int>& wanted = placement.at(partition["partition"]);
    std::vector<int> replicas;
    for (const json& replica : partition["replicas"]) replicas.push_back(replica["id"]);
    if (replicas != wanted || (with_leaders && partition["leader"] != wanted.front())) return false;
  }
  return true;
}

void Cluster::await_wholeness() const {
  for (const auto& entry : nodes_) {
    const Node& node = entry.second;
    test::await("the cluster to be whole", [&] {
      if (!node.process->is_running())
        throw std::runtime_error("a broker stopped:\n" + node.process->output());
      return test::Socket::connect_to(node.direct_port).is_open() &&
             is_whole(metadata_from(loopback(node.direct_port)));
    });
  }
}

}  // namespace tidemark::soak
