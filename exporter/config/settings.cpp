#include "config/settings.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "config/values.hpp"
#include "model/pace.hpp"
#include "model/text.hpp"

namespace tidemark::config {
namespace {

using namespace std::chrono_literals;
using Apply = decltype(Setting::apply);

Apply duration(model::Duration collect::Options::* field, model::Duration least) {
  return
      [=](Config& config, const Value& value) { config.cluster.*field = parse_duration(value.text, least); };
}

Apply pattern(collect::Filter collect::Options::* filter, collect::Pattern collect::Filter::* side) {
  return [=](Config& config, const Value& value) {
    (config.cluster.*filter).*side = collect::Pattern(value.text);
  };
}

collect::Pattern some_families(const Value& value) {
  const collect::Pattern names(value.text);
  const auto is_matched = [&](const metrics::Definition& family) { return names.is_found_in(family.name); };
  if (names.is_set() && std::ranges::none_of(metrics::catalogue(), is_matched))
    throw std::invalid_argument("it matches no family's name; docs/metrics.md lists them");
  return names;
}

void set_marker_allowance(Config& config, const Value& value) {
  if (model::lower_case(value.text) != "auto")
    config.cluster.time_lag.marker_allowance = parse_marker_allowance(value.text);
}

void set_interval(Config& config, const Value& value) {
  const bool is_auto = config.cluster.has_auto_interval = model::lower_case(value.text) == "auto";
  config.cluster.interval = is_auto ? model::shortest_auto_interval : parse_duration(value.text, 50ms);
}

Apply states(std::set<model::GroupState> collect::Options::* field) {
  return [=](Config& config, const Value& value) {
    if (value.text.empty()) return;
    for (const std::string& state : parse_list(value.text))
      (config.cluster.*field).insert(parse_group_state(state));
  };
}

void set_floor_window(Config& config, const Value& value) {
  if (model::lower_case(value.text) != "auto") config.cluster.floor_window = parse_duration(value.text, 1s);
}

void set_probe_timeout(Config& config, const Value& value) {
  config.cluster.probe.timeout = parse_duration(value.text, 1s);
  if (config.cluster.probe.timeout > 10min) throw std::invalid_argument("it must be at most 10m");
}

std::string path_of(const Value& value) { return value.text.empty() ? "" : value.directory / value.text; }

Apply login_text(std::string rdkafka::LoginSettings::* field) {
  return [=](Config& config, const Value& value) { config.cluster.login.*field = value.text; };
}

Apply login_path(std::string rdkafka::LoginSettings::* field) {
  return [=](Config& config, const Value& value) { config.cluster.login.*field = path_of(value); };
}

void add_labels(Config& config, const Value& value) {
  std::istringstream list(value.text);
  for (std::string item; std::getline(list, item, ',');) {
    std::string name;
    std::string text;
    // kafka_exporter passes over these too, and its help calls the flag a cluster's name.
    if (!RE2::FullMatch(item, R"(\s*([^=]*?)\s*=(.*))", &name, &text)) {
      if (!item.empty())
        config.notices.push_back(
            fmt::format("kafka.labels: {:?} is not name=value, and is passed over", item));
      continue;
    }
    check_label_name(name);
    if (name == "source")
      throw std::invalid_argument("the alert rules use the label source; choose another name");
    if (name == metrics::cluster_label) {
      config.cluster.name = config.cluster.name.value_or(text);
    } else {
      config.style.labels[name] = text;
    }
  }
}

void set_telemetry_path(Config& config, const Value& value) {
  if (!RE2::FullMatch(value.text, R"(/[\w./~-]*)") || value.text.starts_with("/-/") ||
      value.text == "/healthz")
    throw std::invalid_argument(
        "give a path such as /metrics, in letters, digits and -._~/, that is not another route's");
  config.web.telemetry_path = value.text;
}

void add_servers(Config& config, const Value& value) {
  std::ranges::move(parse_servers(value.text), std::back_inserter(config.cluster.bootstrap));
}

void set_source(Config& config, const Value& value) {
  const bool is_native = parse_choice(value.text, {"native", "librdkafka"}) == "native";
  config.cluster.source = is_native ? collect::SourceKind::native : collect::SourceKind::librdkafka;
}

void set_clients_address(Config& config, const Value& value) {
  if (!value.text.empty()) config.clients.listen_address = parse_listen_address(value.text);
}

void set_token(Config& config, const Value& value) {
  if (!std::ranges::all_of(value.text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    throw std::invalid_argument("a token is printable ASCII, without spaces");
  }
  config.clients.token = value.text;
}

void add_stats_files(Config& config, const Value& value) {
  try {
    config.clients.stats_files.push_back(clients::parse_file_pattern(value.text, value.directory));
  } catch (const clients::Malformed& error) {
    throw std::invalid_argument(error.what());
  }
}

std::vector<Setting> define_settings() {
  using collect::Filter;
  using collect::Options;
  using rdkafka::LoginSettings;
  // clang-format off
  return {
      {"kafka.server", "HOST:PORT", "", "A broker to start from. Repeat it, or use commas, for several.",
       add_servers, true},
      {"kafka.name", "NAME", "", "The kafka_cluster label; the cluster's id if not set. Empty drops the label.",
       [](Config& config, const Value& value) { config.cluster.name = value.text; }},
      {"kafka.labels", "NAME=VALUE,...", "", "Constant labels for every series but the process's.",
       add_labels},
      {"kafka.properties-file", "PATH", "", "Connection properties as kcat or Kafka's tools read them.",
       [](Config& config, const Value& value) { config.properties_file = path_of(value); }},
      {"kafka.tls-server-name", "NAME", "", "The name to expect in every broker's certificate, in place of its host's.",
       login_text(&LoginSettings::tls_server_name)},
      {"kafka.token-file", "PATH", "", "A file that holds the OAUTHBEARER token.",
       login_path(&LoginSettings::token_file)},
      {"kafka.token-command", "COMMAND", "", "A shell command that prints the OAUTHBEARER token.",
       login_text(&LoginSettings::token_command)},
      {"kafka.aws-region", "REGION", "", "Log in to Amazon MSK in this region with IAM, over OAUTHBEARER.",
       login_text(&LoginSettings::aws_region)},
      {"kafka.kerberos-config", "PATH", "", "The krb5.conf for GSSAPI; the system's if not set.",
       login_path(&LoginSettings::kerberos_config)},

      {"collect.source", "SOURCE", "native", "Who asks for partitions, offsets and groups: native or librdkafka.",
       set_source},
      {"collect.interval", "DURATION", "auto", "Mean time between cycles; each gap varies by up to half. auto is 5s, and up to 30s on a large cluster.",
       set_interval},
      {"collect.slow-interval", "DURATION", "30s", "Time between readings of topic sizes and settings.",
       duration(&Options::slow_interval, 50ms)},
      {"collect.timeout", "DURATION", "10s", "How long a broker has to answer before it is skipped.",
       duration(&Options::timeout, 100ms)},
      {"collect.rate-window", "DURATION", "60s", "The time that rates and means cover.",
       duration(&Options::rate_window, 1s)},

      {"lag.max-rounds", "COUNT", "5", "The most requests with look-ups by time that a broker gets in a cycle.",
       [](Config& config, const Value& value) { config.cluster.time_lag.budget.rounds = parse_count(value.text, 0); }},
      {"lag.max-lookups", "COUNT", "2000", "The most look-ups by time in a cycle, over all brokers.",
       [](Config& config, const Value& value) { config.cluster.time_lag.budget.look_ups = parse_count(value.text, 0); }},
      {"lag.tiered-storage", "CHOICE", "avoid", "Whether look-ups may make a broker read tiered storage: avoid or read.",
       [](Config& config, const Value& value) {
         config.cluster.time_lag.may_read_remote = parse_choice(value.text, {"avoid", "read"}) == "read";
       }},
      {"lag.marker-allowance", "COUNT", "auto",
       "Offsets after a commit that may be transaction markers. auto is 1, or 0 on a cluster without transactions.",
       set_marker_allowance},
      {"lag.floor-window", "DURATION", "auto", "The time over which the lag floor is taken. auto is 120 intervals, and at least 10m.",
       set_floor_window},

      {"probe.enabled", "", "false", "Send a record through every broker and read it back.",
       [](Config& config, const Value& value) { config.cluster.probe.enabled = parse_switch(value.text); }},
      {"probe.topic", "NAME", "tidemark-probe", "The topic that the probe writes to.",
       [](Config& config, const Value& value) { config.cluster.probe.topic = parse_topic_name(value.text); }},
      {"probe.create-topic", "", "false", "Let the probe create its topic, and add a partition for each new broker.",
       [](Config& config, const Value& value) { config.cluster.probe.may_create = parse_switch(value.text); }},
      {"probe.interval", "DURATION", "1s", "Time between the probe's records to each broker.",
       [](Config& config, const Value& value) { config.cluster.probe.interval = parse_duration(value.text, 50ms); }},
      {"probe.timeout", "DURATION", "30s", "How long a record has to be acknowledged, and then to come back.",
       set_probe_timeout},

      {"topic.filter", "REGEX", "", "Watch only topics whose name matches.",
       pattern(&Options::topics, &Filter::include)},
      {"topic.exclude", "REGEX", "", "Leave out topics whose name matches.",
       pattern(&Options::topics, &Filter::exclude)},
      {"group.filter", "REGEX", "", "Watch only groups whose name matches.",
       pattern(&Options::groups, &Filter::include)},
      {"group.exclude", "REGEX", "", "Leave out groups whose name matches.",
       pattern(&Options::groups, &Filter::exclude)},
      {"group.states", "STATE,...", "", "Watch only groups in these states, and those declared by name.",
       states(&Options::states), true},
      {"group.exclude-states", "STATE,...", "", "Leave out groups in these states, unless they are declared by name.",
       states(&Options::excluded_states), true},
      {"group.max-groups", "COUNT", "100000", "The most groups to watch.",
       [](Config& config, const Value& value) { config.cluster.max_groups = parse_count(value.text, 1); }},
      {"group.max-partitions", "COUNT", "1000000", "The most group/partition pairs to export; whole groups go past it.",
       [](Config& config, const Value& value) { config.cluster.max_group_partitions = parse_count(value.text, 1); }},
      {"shard", "I/N", "0/1", "Export only part I, from 0, of N. A pod's name that ends in -I will do for I.",
       [](Config& config, const Value& value) { config.cluster.shard = parse_shard(value.text); }},
      {"metrics.per-partition", "", "true", "Export the cluster's families that have a series for each partition.",
       [](Config& config, const Value& value) { config.has_partition_families = parse_switch(value.text); }},
      {"metrics.include", "REGEX", "", "Export only families whose name matches.",
       [](Config& config, const Value& value) { config.family_filter.include = some_families(value); }},
      {"metrics.exclude", "REGEX", "", "Leave out families whose name matches.",
       [](Config& config, const Value& value) { config.family_filter.exclude = collect::Pattern(value.text); }},
      {"metrics.enable", "REGEX", "", "Also export the families that are off by default, where their name matches.",
       [](Config& config, const Value& value) { config.extra_families = some_families(value); }},
      {"metrics.owned-partitions-only", "", "false",
       "Show kafka_exporter's offsets and lag only where a member owns the partition, if the group has members.",
       [](Config& config, const Value& value) { config.style.owned_partitions_only = parse_switch(value.text); }},

      {"web.listen-address", "ADDRESS", ":9308", "Where to serve metrics and the health routes.",
       [](Config& config, const Value& value) { config.web.listen_address = parse_listen_address(value.text); }},
      {"web.telemetry-path", "PATH", "/metrics", "The route of the metrics.",
       set_telemetry_path},
      {"web.config.file", "PATH", "", "Prometheus's web configuration file: TLS, basic authentication and headers.",
       [](Config& config, const Value& value) { config.web.config_file = path_of(value); }},
      {"web.enable-lifecycle", "", "false", "Reload the settings on POST /-/reload.",
       [](Config& config, const Value& value) { config.web.may_reload = parse_switch(value.text); }},

      {"clients.listen-address", "ADDRESS", "", "Where to take clients' reports and statistics. Off if not set.",
       set_clients_address},
      {"clients.token", "SECRET", "", "The bearer token that clients must send. Needed off loopback.",
       set_token},
      {"clients.stats-files", "GLOB", "", "Files of librdkafka statistics to poll. Repeat it for several.",
       add_stats_files, true},
      {"clients.expiry", "DURATION", "2m", "How long a silent client's series stay.",
       [](Config& config, const Value& value) { config.clients.expiry = parse_duration(value.text, 1s); }},
      {"clients.max-counters", "COUNT", "25000", "The most counters that one application's clients may have.",
       [](Config& config, const Value& value) { config.clients.max_counters = std::min<std::size_t>(parse_count(value.text, 1), 1'000'000'000); }},

      {"log.level", "LEVEL", "info", "debug, info, warn or error.",
       [](Config& config, const Value& value) {
         config.log.level = parse_choice(value.text, {"debug", "info", "warn", "error"});
       }},
      {"log.format", "FORMAT", "text", "text, logfmt or json.",
       [](Config& config, const Value& value) {
         config.log.format = parse_choice(value.text, {"text", "logfmt", "json"});
       }},
  };
  // clang-format on
}

}  // namespace

std::string Setting::key() const {
  std::string spelled(name);
  std::ranges::replace(spelled, '-', '_');
  return spelled;
}

bool Setting::is_for_one_cluster() const {
  const std::string_view table = name.substr(0, name.find('.'));
  return is_for_connecting() || table == "collect" || table == "lag" || table == "probe" ||
         table == "topic" || table == "group";
}

std::span<const Setting> settings() {
  static const std::vector<Setting> all = define_settings();
  return all;
}

}  // namespace tidemark::config
