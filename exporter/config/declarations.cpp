#include "config/declarations.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <set>

#include "config/entries.hpp"
#include "config/values.hpp"
#include "model/text.hpp"

namespace tidemark::config {
namespace {

constexpr std::string_view label_prefix = "labels.";
constexpr std::string_view config_prefix = "config.";
// librdkafka's limits.
constexpr std::size_t most_partitions = 100'000;
constexpr std::size_t most_replicas = 10'000;

struct GroupEntries {
  std::map<std::string, model::GroupPolicy, std::less<>> by_name;
  std::vector<std::pair<collect::Pattern, model::GroupPolicy>> by_pattern;

  [[nodiscard]] const model::GroupPolicy* find(std::string_view group) const {
    if (const auto named = by_name.find(group); named != by_name.end()) return &named->second;
    for (const auto& [pattern, policy] : by_pattern) {
      if (pattern.is_found_in(group)) return &policy;
    }
    return nullptr;
  }
};

// Nothing of what the filters leave out is exported, so its entry would silently do nothing.
std::string checked_name(const std::string& name, const collect::Filter& filter,
                         std::set<std::string>& taken) {
  if (name.empty()) throw std::invalid_argument("it is empty");
  if (!filter(name))
    throw std::invalid_argument(fmt::format("{:?} is declared, but a filter leaves it out", name));
  if (!taken.insert(name).second) throw std::invalid_argument(fmt::format("{:?} is declared twice", name));
  return name;
}

void check_routing_label(const std::string& name, const Config& config) {
  check_label_name(name);
  // The alerts' own, and those that the rules drop to make replicas alike.
  static const RE2 reserved(
      "kafka_cluster|consumergroup|topic|alert|alertname|alertstate|severity|"
      "instance|job|pod|container|endpoint|node|pod_template_hash|controller_revision_hash|tidemark_role");
  if (RE2::FullMatch(name, reserved))
    throw std::invalid_argument("Prometheus or the alert rules use this label; choose another name");
  if (config.style.labels.contains(name))
    throw std::invalid_argument("kafka.labels has this label too; choose another name");
}

collect::Pattern whole_name_pattern(const std::string& pattern) {
  // Checked alone first, so that a message quotes what was written.
  if (!collect::Pattern(pattern).is_set()) throw std::invalid_argument("it is empty");
  return collect::Pattern("^(?s:" + pattern + ")$");
}

int parse_count_up_to(const std::string& text, std::size_t most) {
  const std::size_t count = parse_count(text, 1);
  if (count > most) throw std::invalid_argument(fmt::format("it must be at most {}", most));
  return static_cast<int>(count);
}

void add_topic_setting(const std::string& key, const std::string& text, model::DeclaredTopic& topic) {
  if (key == "exists" || key == "partitions" || key == "replication_factor" || key == "replication.factor")
    throw std::invalid_argument(
        "it is no setting of Kafka's; write partitions and replication_factor beside name");
  if (!RE2::FullMatch(key, R"([\w.-]+)"))
    throw std::invalid_argument("a setting's name is letters, digits and dots, such as retention.ms");
  if (!topic.config.emplace(key, text).second) throw std::invalid_argument("it is set twice");
}

}  // namespace

void declare_groups(const std::vector<Entry>& entries, Config& config) {
  const auto groups = std::make_shared<GroupEntries>();
  std::set<std::string> names;
  for (const Entry& entry : entries) {
    std::string name;
    collect::Pattern pattern;
    model::GroupPolicy policy;
    Readers readers = {
        {"name", [&](const std::string& text) { name = checked_name(text, config.cluster.groups, names); }},
        {"match", [&](const std::string& text) { pattern = whole_name_pattern(text); }},
        {"max_lag", [&](const std::string& text) { policy.max_lag = parse_count(text, 0); }},
        {"max_lag_time",
         [&](const std::string& text) {
           policy.max_lag_time = parse_duration(text, std::chrono::milliseconds(1));
         }},
        {"alert", [&](const std::string& text) { policy.alert = parse_switch(text); }},
        {"labels",
         [](const std::string&) {
           throw std::invalid_argument(R"(write it as labels = { team = "payments" })");
         }},
    };
    for (const auto& [key, input] : entry.fields) {
      if (!key.starts_with(label_prefix)) continue;
      readers[key] = [&policy, &config, label = key.substr(label_prefix.size())](const std::string& text) {
        check_routing_label(label, config);
        policy.labels[label] = text;
      };
    }
    read_fields(entry, readers);
    if (name.empty() != pattern.is_set())
      throw Error(entry.origin + ": an entry has either a name or a match");
    // At a longer interval its floor would take up to an hour to show a delay.
    if (policy.max_lag_time) config.cluster.has_auto_interval = false;
    if (pattern.is_set()) {
      groups->by_pattern.emplace_back(pattern, policy);
    } else {
      groups->by_name[name] = policy;
    }
  }
  config.cluster.declared_groups.assign(names.begin(), names.end());
  config.cluster.policies.of_group = [groups](std::string_view group) { return groups->find(group); };
}

void declare_topics(const std::vector<Entry>& entries, Config& config) {
  std::set<std::string> names;
  for (const Entry& entry : entries) {
    std::string name;
    std::optional<double> rate;
    std::optional<model::Offset> marker_allowance;
    model::DeclaredTopic topic;
    Readers readers = {
        {"name", [&](const std::string& text) { name = checked_name(text, config.cluster.topics, names); }},
        {"expected_rate", [&](const std::string& text) { rate = parse_rate(text); }},
        {"marker_allowance",
         [&](const std::string& text) { marker_allowance = parse_marker_allowance(text); }},
        {"partitions",
         [&](const std::string& text) { topic.partitions = parse_count_up_to(text, most_partitions); }},
        {"replication_factor",
         [&](const std::string& text) { topic.replication_factor = parse_count_up_to(text, most_replicas); }},
        {"config",
         [](const std::string&) {
           throw std::invalid_argument(R"(write it as config = { "retention.ms" = 604800000 })");
         }},
    };
    for (const auto& [key, input] : entry.fields) {
      if (!key.starts_with(config_prefix)) continue;
      readers[key] = [&topic, setting = model::lower_case(key.substr(config_prefix.size()))](
                         const std::string& text) { add_topic_setting(setting, text, topic); };
    }
    read_fields(entry, readers);
    if (name.empty()) throw Error(entry.origin + ": an entry needs a name");
    if (!is_topic_name(name))
      config.notices.push_back(fmt::format(
          "{}: Kafka allows no topic to be named {:?}; give each topic an entry with its exact name",
          entry.origin, name));
    config.cluster.policies.topics[name] = std::move(topic);
    if (rate) config.cluster.policies.expected_rates[name] = *rate;
    if (marker_allowance) config.cluster.policies.marker_allowances[name] = *marker_allowance;
  }
}

}  // namespace tidemark::config
