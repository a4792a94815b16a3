// Three real brokers, started on first use and shared by all tests of the process. They are of the version in
// the variable OLD_KAFKA, if that is set.
#pragma once

#include <array>
#include <memory>

#include "support/process.hpp"

namespace tidemark::test {

enum class Listener : std::uint8_t {
  // The anonymous user of these two may do anything.
  plaintext,
  ssl,
  // Its TLS is 1.3 only. Both take SCRAM and PLAIN.
  sasl_ssl,
  sasl_plaintext,
  // Plain text, advertised on ports where nothing listens unless a test starts a Detour.
  detour,
  count,
};

// The users' passwords. `monitor` has Describe on topics, groups and the cluster, and DescribeConfigs on
// topics. `limited` has Describe on topics, and on groups whose names start with "permitted". The reference
// workload's two users have no rights, and exist only without ZooKeeper.
inline constexpr const char* password = "s3cret-of-the-tests";

class Kafka {
 public:
  static constexpr int broker_count = 3;
  static Kafka& shared();

  // Brokers are numbered from 1.
  [[nodiscard]] std::uint16_t port(Listener listener, int broker = 1) const;
  [[nodiscard]] std::uint16_t advertised_detour_port(int broker) const;
  [[nodiscard]] std::string address(Listener listener = Listener::plaintext) const;
  [[nodiscard]] std::string server_flag(Listener listener = Listener::plaintext) const {
    return "--kafka.server=" + address(listener);
  }
  // The brokers' certificate is for 127.0.0.1 alone.
  [[nodiscard]] std::string ca_file() const { return dir_.path("broker.crt"); }
  // The exporter's flags for logging in over TLS.
  [[nodiscard]] Arguments login_flags(const std::string& user,
                                      const std::string& mechanism = "SCRAM-SHA-512") const;

  // The command line of one of Kafka's tools, by its class below org.apache.kafka.tools.
  [[nodiscard]] static Arguments tool(const std::string& name, const std::string& server);
  [[nodiscard]] Arguments tool(const std::string& name) const { return tool(name, address()); }
  Process& broker(int number) { return *brokers_.at(static_cast<std::size_t>(number - 1)); }
  // For one that has been stopped. It returns when every replica is in sync again.
  void restart(int broker);

 private:
  Kafka();
  [[nodiscard]] std::string properties(int broker) const;
  void add_users() const;
  void grant_rights() const;

  TempDir dir_;
  bool has_zookeeper_;
  // Or ZooKeeper's.
  std::uint16_t controller_port_;
  // The last of each broker's is the advertised one of its detour.
  std::array<std::array<std::uint16_t, static_cast<std::size_t>(Listener::count) + 1>, broker_count> ports_{};
  std::optional<Process> zookeeper_;
  std::vector<std::unique_ptr<Process>> brokers_;
};

}  // namespace tidemark::test
