// Three real brokers to do harm to, and a controller apart from them. The exporter reaches each through a
// proxy; the workload and the brokers' own traffic go straight.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "support/process.hpp"
#include "support/proxy.hpp"

namespace tidemark::soak {

using test::Arguments;
using test::operator+;  // NOLINT(misc-unused-using-decls): for the files that include this

inline constexpr std::array brokers{1, 2, 3};

// A topic's replicas, by partition.
using Placement = std::vector<std::vector<int>>;

class Cluster {
 public:
  Cluster();

  [[nodiscard]] std::string direct_servers() const;
  [[nodiscard]] std::string proxied_servers() const;

  test::Process& process(int broker) { return *nodes_.at(broker).process; }
  test::Proxy& proxy(int broker) { return *nodes_.at(broker).proxy; }

  void stop(int broker, int signal);
  void start(int broker);
  // For one that is stopped. Nothing answers at the old address any more.
  void give_new_address(int broker);

  // Returns when the replicas have moved, and the first of each leads.
  void reassign(const std::string& topic, const Placement& placement) const;
  // Until every broker says that all three are there, with every replica in sync.
  void await_wholeness() const;

 private:
  struct Node {
    std::uint16_t direct_port = test::free_port();
    std::uint16_t port_behind_proxy = test::free_port();
    std::uint16_t proxy_port = 0;
    std::unique_ptr<test::Proxy> proxy;
    std::unique_ptr<test::Process> process;
  };

  std::unique_ptr<test::Process> launch(int node, const std::string& properties);
  [[nodiscard]] bool is_placed(const std::string& topic, const Placement& placement, bool with_leaders) const;

  test::TempDir dir_;
  std::uint16_t controller_port_ = test::free_port();
  std::unique_ptr<test::Process> controller_;
  std::map<int, Node> nodes_;
};

}  // namespace tidemark::soak
