#include "config/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "config/declarations.hpp"
#include "config/file.hpp"
#include "config/values.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::config {
namespace {

Inputs merge(const CommandLine& command_line) {
  Inputs inputs = command_line.inputs;
  if (!command_line.config_file.empty()) {
    Inputs from_file = read_file(command_line.config_file);
    inputs.settings.merge(from_file.settings);
    inputs.properties.merge(from_file.properties);
    inputs.groups = std::move(from_file.groups);
    inputs.topics = std::move(from_file.topics);
  }
  for (const Setting& setting : settings()) {
    if (setting.default_value.empty()) continue;
    inputs.settings.try_emplace(setting.name, std::vector<Input>{{{std::string(setting.default_value)}}});
  }
  return inputs;
}

std::string property_value(const std::string& name, const Value& value) {
  std::string text = value.text;
  if (rdkafka::is_path_property(name) && !text.empty() && text != "probe") return value.directory / text;
  if (name == "sasl.mechanism") {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  }
  return text;
}

void apply_properties(const Inputs& inputs, collect::Options& cluster) {
  for (const auto& property : inputs.properties) {
    interpret(property.second, [&](const Value& value) {
      const std::string text = property_value(property.first, value);
      rdkafka::check_property(property.first, text);
      cluster.properties[property.first] = text;
    });
  }
  try {
    if (cluster.properties.empty()) return;
    cluster.security = rdkafka::security_of(cluster.properties);
    // Some values are checked only when a client is made. These know no broker, so they connect to none.
    using Use = rdkafka::Admin::Use;
    const rdkafka::Admin for_settings({.properties = cluster.properties}, Use::topics);
    if (cluster.source == collect::SourceKind::librdkafka) {
      const rdkafka::Admin for_groups({.properties = cluster.properties}, Use::groups);
    }
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

void check_whole(const Config& config) {
  if (config.cluster.bootstrap.empty() && !config.clients.enabled()) {
    throw Error(
        "nothing to do: give --kafka.server=HOST:PORT, or --clients.listen-address for clients alone; see "
        "--help");
  }
  const auto& address = config.clients.listen_address;
  if (address && !is_loopback(*address) && config.clients.token.empty()) {
    throw Error(fmt::format(
        "clients.listen_address {} is open to other machines; set clients.token, or listen on 127.0.0.1",
        to_string(*address)));
  }
}

}  // namespace

Config load(const CommandLine& command_line) {
  Inputs inputs = merge(command_line);
  Config config;
  for (const Setting& setting : settings()) {
    for (const Input& input : inputs.settings[setting.name]) {
      interpret(input, [&](const Value& value) { setting.apply(config, value); });
    }
  }
  declare_groups(inputs.groups, config);
  declare_topics(inputs.topics, config);
  apply_properties(inputs, config.cluster);
  config.families = metrics::Selection([&](const metrics::Definition& family) {
    const bool is_asked_for =
        config.extra_families.is_found_in(family.name) || config.family_filter.include.is_set();
    return (family.is_on_by_default || is_asked_for) && config.family_filter(family.name);
  });
  config.cluster.needs = config.families.needs();
  check_whole(config);
  return config;
}

}  // namespace tidemark::config
