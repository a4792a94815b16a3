// Each right that an enabled feature needs.
#include <fmt/core.h>

#include "app/checklist.hpp"
#include "collect/own_rights.hpp"
#include "model/text.hpp"

namespace tidemark::app {
namespace {

using model::Collector;
using model::Operation;
using model::ResourceType;

// A broker makes a principal of a token, ticket or certificate by rules of its own.
std::string principal_of(const collect::Options& cluster) {
  const auto& sasl = cluster.security.sasl;
  if (sasl && (sasl->mechanism == "PLAIN" || sasl->mechanism.starts_with("SCRAM")))
    return "User:" + sasl->username;
  const auto has = [&](const char* property) { return cluster.properties.contains(property); };
  const bool has_certificate =
      has("ssl.certificate.location") || has("ssl.certificate.pem") || has("ssl.keystore.location");
  return sasl || has_certificate ? "User:<the exporter's principal>" : "User:ANONYMOUS";
}

class RightsCheck {
 public:
  RightsCheck(const collect::Options& cluster, model::Health health, Checklist& list)
      : cluster_(cluster), health_(std::move(health)), list_(list) {}

  void run(const collect::OwnRights& own) {
    check_listing(
        ResourceType::topic, own.on_any_topic.has(Operation::describe), health_.visible_topics.value_or(0),
        take_refusal(
            {Collector::offsets, Collector::declared_topics, Collector::share_lag, Collector::time_lag},
            "TOPIC_AUTHORIZATION_FAILED"));
    if (cluster_.needs.has(model::Need::groups)) {
      check_listing(ResourceType::group, own.describes_any_group, health_.visible_groups.value_or(0),
                    take_refusal({Collector::groups, Collector::commits, Collector::share_lag},
                                 "GROUP_AUTHORIZATION_FAILED"));
    }
    if (cluster_.needs.has(model::Need::sizes) || cluster_.checks_rights()) {
      const bool was_refused =
          take_refusal({Collector::sizes, Collector::acls}, "CLUSTER_AUTHORIZATION_FAILED").has_value();
      require(own.on_cluster.has(Operation::describe) && !was_refused, Operation::describe,
              ResourceType::cluster, "", "the cluster, for topic sizes and declared rights");
    }
    if (cluster_.needs.has(model::Need::settings)) {
      const bool was_refused = take_refusal({Collector::settings}, "TOPIC_AUTHORIZATION_FAILED").has_value();
      require(
          !was_refused && (health_.visible_topics > 0U || own.on_any_topic.has(Operation::describe_configs)),
          Operation::describe_configs, ResourceType::topic, model::wildcard, "topics, for their settings");
    }
    if (cluster_.probes()) check_probe(own);
  }

  void tell_other_faults() {
    std::set<std::string> told;
    for (const auto& [collector, state] : health_.collectors) {
      for (const model::Failure& failure : state.failures) {
        if (told.insert(failure.message).second)
          list_.fail("collection", fmt::format("{}: {}", name(collector), failure.message));
      }
    }
    if (told.empty()) Checklist::pass("collection", "no other request failed");
  }

 private:
  // Returns what the first was about.
  std::optional<std::string> take_refusal(std::initializer_list<Collector> collectors,
                                          std::string_view error) {
    std::optional<std::string> subject;
    for (const Collector collector : collectors) {
      std::erase_if(health_.collectors[collector].failures, [&](const model::Failure& failure) {
        if (failure.error == error && !subject)
          subject = failure.message.substr(0, failure.message.rfind(": " + failure.error));
        return failure.error == error;
      });
    }
    return subject;
  }

  [[nodiscard]] std::string grant(Operation operation, ResourceType type, std::string_view resource) const {
    return grant_command(cluster_, {principal_of(cluster_), operation, type, false, std::string(resource)});
  }

  void require(bool is_granted, Operation operation, ResourceType type, std::string_view resource,
               std::string_view on_what) {
    const std::string right = fmt::format("{} on {}", name(operation), on_what);
    if (is_granted) return Checklist::pass("right", right);
    list_.fail("right", right + ", is missing. Grant it:", grant(operation, type, resource));
  }

  void check_listing(ResourceType type, bool describes_any, std::size_t visible,
                     const std::optional<std::string>& refused) {
    const std::string command = grant(Operation::describe, type, model::wildcard);
    if (refused) {
      list_.fail(
          "right",
          fmt::format("Describe is missing on {}. Leave out what is denied with a filter, or grant it:",
                      *refused),
          command);
    } else if (describes_any) {
      Checklist::pass("right", fmt::format("Describe on every {}", name(type)));
    } else if (visible > 0) {
      Checklist::note(
          "right",
          fmt::format("Describe covers only some {}s; {} can be seen. For all of them:", name(type), visible),
          command);
    } else {
      list_.fail("right",
                 fmt::format("Describe is missing on {0}s, so no {0} can be seen. Grant it:", name(type)),
                 command);
    }
  }

  void check_probe(const collect::OwnRights& own) {
    const collect::ProbeOptions& probe = cluster_.probe;
    const std::string subject = model::named("topic", probe.topic) + ", for the probe";
    std::vector<Operation> needed{Operation::write, Operation::read};
    if (probe.may_create) needed.insert(needed.end(), {Operation::create, Operation::alter});
    for (const Operation operation : needed) {
      const bool comes_with_cluster = operation == Operation::create && own.on_cluster.has(operation);
      require(own.on_probe_topic.has(operation) || comes_with_cluster, operation, ResourceType::topic,
              probe.topic, subject);
    }
    if (own.is_probe_topic_missing && !probe.may_create)
      list_.fail("probe", model::named("topic", probe.topic) +
                              " does not exist; create it, or set probe.create_topic");
  }

  const collect::Options& cluster_;
  model::Health health_;
  Checklist& list_;
};

}  // namespace

void check_rights(const collect::Options& cluster, collect::Sampler& sampler, Checklist& list) {
  RightsCheck rights(cluster, sampler.health(), list);
  model::Faults faults;
  if (const auto own = collect::read_own_rights(sampler.pool(), cluster.probe.topic, faults)) {
    rights.run(*own);
  } else {
    list.fail("right", "they cannot be read: " + faults.front().failure.message);
  }
  rights.tell_other_faults();
}

}  // namespace tidemark::app
