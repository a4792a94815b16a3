#include "support/kafka.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "auth/secrets.hpp"
#include "support/certificates.hpp"
#include "support/net.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

Kafka& Kafka::shared() {
  static Kafka kafka;
  return kafka;
}

Kafka::Kafka()
    : has_zookeeper_(auth::environment("OLD_KAFKA").starts_with("2.")), controller_port_(free_port()) {
  for (auto& ports : ports_) std::ranges::generate(ports, free_port);
  make_certificate(dir_.path("broker"));
  must_run({"openssl", "pkcs12", "-export", "-in", ca_file(), "-inkey", dir_.path("broker.key"), "-passout",
            "pass:keystore", "-out", dir_.path("keystore.p12")});
  if (has_zookeeper_) {
    zookeeper_.emplace(Arguments{source_path("scripts/kafka.sh"), "zookeeper", dir_.path(""),
                                 std::to_string(controller_port_)});
    await("ZooKeeper", [&] { return Socket::connect_to(controller_port_).is_open(); });
  }
  Arguments users;
  for (const char* credential :
       {"SCRAM-SHA-512=[name=monitor", "SCRAM-SHA-256=[name=monitor", "SCRAM-SHA-512=[name=limited",
        "SCRAM-SHA-512=[name=todo-app-producer", "SCRAM-SHA-512=[name=todo-app-consumer"}) {
    users = users + Arguments{"--add-scram", fmt::format("{},password={}]", credential, password)};
  }
  for (int broker = 1; broker <= broker_count; ++broker) {
    dir_.write(fmt::format("{}/broker.properties", broker), properties(broker));
    const Arguments command{source_path("scripts/kafka.sh"), "broker", dir_.path(std::to_string(broker))};
    brokers_.push_back(std::make_unique<Process>(command + users));
  }
  await("Kafka", [&] {
    for (const auto& broker : brokers_) {
      if (!broker->is_running()) throw std::runtime_error("a broker stopped:\n" + broker->output());
    }
    return Socket::connect_to(port(Listener::plaintext)).is_open() &&
           run({"kcat", "-b", address(), "-L", "-m", "2"}).output.find(" 3 brokers") != std::string::npos;
  });
  if (has_zookeeper_) add_users();
  grant_rights();
}

std::string Kafka::properties(int broker) const {
  const auto listeners = [&](std::uint16_t detour_port) {
    return fmt::format("PLAINTEXT://{},SSL://{},SASL_SSL://{},SASL_PLAINTEXT://{},DETOUR://{}",
                       loopback(port(Listener::plaintext, broker)), loopback(port(Listener::ssl, broker)),
                       loopback(port(Listener::sasl_ssl, broker)),
                       loopback(port(Listener::sasl_plaintext, broker)), loopback(detour_port));
  };
  const bool is_controller = broker == 1 && !has_zookeeper_;
  std::string text = fmt::format(
      R"(listeners={}{}
advertised.listeners={}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,DETOUR:PLAINTEXT,CONTROLLER:PLAINTEXT
ssl.keystore.type=PKCS12
ssl.keystore.password=keystore
ssl.keystore.location={}
ssl.enabled.protocols=TLSv1.3
sasl.enabled.mechanisms=SCRAM-SHA-512,SCRAM-SHA-256,PLAIN
listener.name.sasl_plaintext.sasl.enabled.mechanisms=SCRAM-SHA-512,PLAIN
listener.name.sasl_plaintext.connections.max.reauth.ms=2000
super.users=User:ANONYMOUS
offsets.topic.replication.factor=3
# A broker that a test suspends stays a member.
broker.session.timeout.ms=120000
)",
      listeners(port(Listener::detour, broker)),
      is_controller ? ",CONTROLLER://" + loopback(controller_port_) : "",
      listeners(advertised_detour_port(broker)), dir_.path("keystore.p12"));
  text += fmt::format(fmt::runtime(has_zookeeper_ ? R"(broker.id={0}
zookeeper.connect={2}
controller.listener.names=
authorizer.class.name=kafka.security.authorizer.AclAuthorizer
)"
                                                  : R"(node.id={0}
process.roles={1}
controller.quorum.voters=1@{2}
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
)"),
                      broker, is_controller ? "broker,controller" : "broker", loopback(controller_port_));
  for (const char* listener : {"sasl_ssl", "sasl_plaintext"}) {
    text += fmt::format(
        R"(listener.name.{0}.scram-sha-512.sasl.jaas.config={1}.scram.ScramLoginModule required;
listener.name.{0}.scram-sha-256.sasl.jaas.config={1}.scram.ScramLoginModule required;
listener.name.{0}.plain.sasl.jaas.config={1}.plain.PlainLoginModule required user_monitor="{2}";
)",
        listener, "org.apache.kafka.common.security", password);
  }
  return text;
}

void Kafka::add_users() const {
  for (const auto& [user, bits] : {std::pair{"monitor", 512}, {"monitor", 256}, {"limited", 512}}) {
    must_run(tool("ConfigCommand") + Arguments{"--alter", "--user", user, "--add-config",
                                               fmt::format("SCRAM-SHA-{}=[password={}]", bits, password)});
  }
}

void Kafka::grant_rights() const {
  const auto allow = [&](const std::string& user, const std::string& operation, const Arguments& resources) {
    must_run(tool("AclCommand") +
             Arguments{"--add", "--allow-principal", "User:" + user, "--operation", operation} + resources);
  };
  allow("monitor", "Describe", {"--topic", "*", "--group", "*", "--cluster"});
  allow("monitor", "DescribeConfigs", {"--topic", "*"});
  allow("limited", "Describe", {"--topic", "*"});
  allow("limited", "Describe", {"--group", "permitted", "--resource-pattern-type", "prefixed"});
}

std::uint16_t Kafka::port(Listener listener, int broker) const {
  return ports_.at(static_cast<std::size_t>(broker - 1)).at(static_cast<std::size_t>(listener));
}

std::uint16_t Kafka::advertised_detour_port(int broker) const { return port(Listener::count, broker); }

std::string Kafka::address(Listener listener) const { return loopback(port(listener)); }

Arguments Kafka::login_flags(const std::string& user, const std::string& mechanism) const {
  return {server_flag(Listener::sasl_ssl),
          "-X",
          "security.protocol=SASL_SSL",
          "-X",
          "ssl.ca.location=" + ca_file(),
          "-X",
          "sasl.mechanism=" + mechanism,
          "-X",
          "sasl.username=" + user,
          "-X",
          std::string("sasl.password=") + password};
}

void Kafka::restart(int broker) {
  // Or it would have to wait for its old session to expire.
  must_run({source_path("scripts/kafka.sh"), "tool", "org.apache.kafka.tools.ClusterTool", "unregister",
            "--bootstrap-server", address(), "--id", std::to_string(broker)});
  brokers_.at(static_cast<std::size_t>(broker - 1)) = std::make_unique<Process>(
      Arguments{source_path("scripts/kafka.sh"), "broker", dir_.path(std::to_string(broker))});
  await("the broker to return", [&] {
    const std::string listing = must_run({"kcat", "-b", address(), "-L"});
    return listing.find(" 3 brokers") != std::string::npos &&
           listing.find("leader -1") == std::string::npos &&
           must_run(tool("TopicCommand") + Arguments{"--describe", "--under-replicated-partitions"}).empty();
  });
}

Arguments Kafka::tool(const std::string& name, const std::string& server) {
  return {source_path("scripts/kafka.sh"), "tool", "org.apache.kafka.tools." + name, "--bootstrap-server",
          server};
}

}  // namespace tidemark::test
