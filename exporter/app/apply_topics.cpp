#include "app/apply_topics.hpp"

#include <fmt/format.h>

#include "app/command.hpp"
#include "collect/named_topics.hpp"
#include "model/drift.hpp"
#include "model/text.hpp"
#include "rdkafka/creating.hpp"
#include "rdkafka/topics.hpp"

namespace tidemark::app {
namespace {

void print_line(std::string_view verdict, std::string_view topic, std::string_view detail = "") {
  fmt::print("{}\n", model::printable(
                         fmt::format("{:<8} {}{}{}", verdict, topic, detail.empty() ? "" : ": ", detail)));
}

std::set<std::string> messages_of(const model::Faults& faults) {
  std::set<std::string> messages;
  for (const model::Fault& fault : faults) messages.insert(fault.failure.message);
  return messages;
}

std::string describe(const model::DeclaredTopic& declared) {
  const auto count = [](std::optional<int> number) {
    return number ? std::to_string(*number) : "(the broker's default)";
  };
  std::string text = fmt::format("partitions={}, replication_factor={}", count(declared.partitions),
                                 count(declared.replication_factor));
  for (const auto& [key, value] : declared.config) text += fmt::format(", {}={}", key, value);
  return text;
}

// Returns whether it differs.
bool print_existing(const std::string& name, const model::DeclaredTopic& declared,
                    std::span<const model::Partition> partitions, const model::TopicSettings& settings) {
  bool differs = false;
  for (const model::Comparison& one : compare(declared, partitions, settings)) {
    if (!one.differs) continue;
    differs = true;
    print_line("differs", name, describe_difference(one));
  }
  if (!declared.config.empty() && !settings.declared) {
    print_line("unknown", name, "its settings cannot be read");
  } else if (!differs) {
    print_line("ok", name);
  }
  return differs;
}

bool create(rdkafka::Admin& admin, const std::vector<rdkafka::NewTopic>& topics) {
  const auto results = admin.run({rdkafka::create_topics_call(topics)});
  if (!results.front()) throw std::runtime_error(results.front().failure().message);
  bool has_succeeded = true;
  for (const rdkafka::TopicOutcome& outcome : rdkafka::outcomes_of(*results.front())) {
    if (outcome.error == RD_KAFKA_RESP_ERR_NO_ERROR) {
      print_line("created", outcome.topic);
    } else if (outcome.error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) {
      print_line("exists", outcome.topic, "something else has just created it");
    } else {
      const bool is_denied = outcome.error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
      print_line("failed", outcome.topic, is_denied ? "not authorized; grant Create on it" : outcome.reason);
      has_succeeded = false;
    }
  }
  return has_succeeded;
}

bool apply_to(const collect::Options& cluster, bool may_create) {
  const auto& declared_topics = cluster.policies.topics;
  std::vector<std::string> names;
  names.reserve(declared_topics.size());
  for (const auto& [name, declared] : declared_topics) names.push_back(name);

  model::Faults faults;
  broker::Pool pool(cluster.for_pool(), [](model::ApiKey) {}, {});
  const auto told = collect::read_named_topics(pool, names, faults);
  if (!told) throw std::runtime_error(fmt::format("{}", fmt::join(messages_of(faults), "; and ")));
  const model::Layout& layout = told->layout;
  rdkafka::Admin admin(cluster.for_librdkafka(), rdkafka::Admin::Use::topics);
  model::Survey<model::TopicSettings> settings;
  const auto has_settings = [&](const auto& entry) { return !entry.second.config.empty(); };
  if (!layout.brokers.empty() && std::ranges::any_of(declared_topics, has_settings))
    settings = rdkafka::read_settings(admin, layout, declared_topics, layout.brokers.front().id, faults);

  std::vector<rdkafka::NewTopic> missing;
  bool any_differs = false;
  for (const auto& [name, declared] : declared_topics) {
    if (const model::Topic* topic = layout.find_topic(name)) {
      any_differs |=
          print_existing(name, declared, layout.partitions_of(*topic), settings.topics[name].value);
    } else if (told->is_missing(name)) {
      print_line("create", name, describe(declared));
      missing.push_back({name, declared.partitions.value_or(rdkafka::brokers_default),
                         declared.replication_factor.value_or(rdkafka::brokers_default), declared.config});
    } else {
      print_line("unknown", name, "it cannot be described");
    }
  }
  if (any_differs) fmt::print("A topic that exists is left as it is; change it with Kafka's own tools.\n");
  if (missing.empty()) fmt::print("There is nothing to create.\n");
  if (!missing.empty() && !may_create)
    fmt::print("Nothing was changed. Add --yes to create {} topic{}.\n", missing.size(),
               missing.size() == 1 ? "" : "s");
  for (const std::string& message : messages_of(faults)) complain(message);
  return (missing.empty() || !may_create || create(admin, missing)) && faults.empty();
}

}  // namespace

bool apply_topics(const config::Config& config, bool may_create) {
  begin_command("topics apply", config);
  const auto declares_topics = [](const collect::Options& cluster) {
    return !cluster.policies.topics.empty();
  };
  if (std::ranges::none_of(config.clusters, declares_topics))
    throw config::Error("no topic is declared; give a --config.file with [[topics]] entries");
  bool has_succeeded = true;
  for (const collect::Options& cluster : config.clusters) {
    if (!declares_topics(cluster)) continue;
    if (!cluster.entry.empty())
      fmt::print("On {}:\n", model::printable(model::named("cluster", cluster.entry)));
    try {
      has_succeeded &= apply_to(cluster, may_create);
    } catch (const std::runtime_error& error) {
      complain(error.what());
      has_succeeded = false;
    }
  }
  return has_succeeded;
}

}  // namespace tidemark::app
