#include "config/flags.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <CLI/CLI.hpp>

#include "config/values.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::config {
namespace {

// CLI11 takes `--flag=` to have its value in the next argument.
std::vector<std::string> reversed_with_empty_values(const std::vector<std::string>& arguments) {
  std::vector<std::string> split;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("--") && argument.find('=') == argument.size() - 1) {
      split.insert(split.end(), {argument.substr(0, argument.size() - 1), ""});
    } else {
      split.push_back(argument);
    }
  }
  return {split.rbegin(), split.rend()};
}

std::string leading_name(const std::string& argument) {
  std::string name;
  RE2::PartialMatch(argument, R"(^([\w.-]*))", &name);
  return name;
}

// A stray argument can be a secret that lost its flag, so only a flag's name is repeated.
[[noreturn]] void refuse_extra(const std::string& extra, const std::vector<std::string>& arguments,
                               const CLI::App& app) {
  if (extra.starts_with('-')) {
    std::vector<std::string> flags;
    for (const CLI::Option* option : app.get_options()) flags.push_back(option->get_name());
    const std::string flag = leading_name(extra);
    if (extra.size() > flag.size() && extra[flag.size()] != '=')
      throw Error(fmt::format("{}: write it as {}=VALUE, or as two arguments", flag, flag));
    throw Error(fmt::format("unknown flag {}; did you mean {}?", flag, nearest(flag, flags)));
  }
  const auto position = std::ranges::find(arguments, extra) - arguments.begin();
  if (position == 0) throw Error(fmt::format("unknown command {:?}; see --help", extra));
  throw Error(fmt::format("argument {} belongs to no flag; see --help", position + 1));
}

CommandLine::Action take_command(std::vector<std::string>& words) {
  for (const auto& [word, action] :
       {std::pair{"check", CommandLine::Action::check}, {"lag", CommandLine::Action::lag}}) {
    if (words.empty() || words[0] != word) continue;
    words.erase(words.begin());
    return action;
  }
  if (words.empty() || words[0] != "topics") return CommandLine::Action::serve;
  if (words.size() < 2 || words[1] != "apply") throw Error("the command is topics apply; see --help");
  words.erase(words.begin(), words.begin() + 2);
  return CommandLine::Action::apply_topics;
}

constexpr const char* lag_heading = "Flags of lag";

void add_lag_flags(CLI::App& app) {
  const auto add = [&](const char* flag, const char* placeholder, const char* help) {
    (placeholder != nullptr ? app.add_option(flag)->type_name(placeholder) : app.add_flag(flag))
        ->description(help)
        ->group(lag_heading);
  };
  add("--group", "NAME", "Show one group, with its diagnosis, partitions and owners.");
  add("--sample", "DURATION", "How long to measure rates for; 0s answers at once, without them. [5s]");
  add("--watch", nullptr, "Go on until Ctrl-C.");
  add("--json", nullptr, "Print JSON.");
  add("--gate", nullptr, "Exit with 3 if a group is past its tolerance, or with 1 if that cannot be told.");
  add("--max-lag", "COUNT", "Gate on this many records on a topic, in place of the declared tolerances.");
  add("--max-lag-time", "DURATION", "Gate on this delay, likewise.");
}

LagOptions read_lag_flags(const CLI::App& app, CommandLine::Action action) {
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() == lag_heading && *option && action != CommandLine::Action::lag)
      throw Error(option->get_name() + ": only lag takes it");
  }
  LagOptions lag{.watches = app["--watch"]->as<bool>(), .as_json = app["--json"]->as<bool>()};
  const auto read = [&](const char* flag, const std::function<void(const std::string&)>& use) {
    if (*app[flag])
      interpret({{app[flag]->results().back()}, flag, true}, [&](const Value& value) { use(value.text); });
  };
  read("--group", [&](const std::string& text) {
    if (text.empty()) throw std::invalid_argument("it is empty");
    lag.group = text;
  });
  read("--sample", [&](const std::string& text) {
    lag.sample = parse_duration(text, std::chrono::seconds(lag.watches ? 1 : 0));
  });
  read("--max-lag", [&](const std::string& text) { lag.tolerance.max_lag = parse_count(text, 0); });
  read("--max-lag-time", [&](const std::string& text) {
    lag.tolerance.max_lag_time = parse_duration(text, std::chrono::milliseconds(1));
  });
  lag.is_gate = app["--gate"]->as<bool>() || lag.has_tolerance();
  if (lag.is_gate && lag.watches) throw Error("--watch: it never ends, so it cannot be a gate");
  return lag;
}

void add_property(Inputs& inputs, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals != leading_name(assignment).size())
    throw Error("-X: write it as -X property=value");
  const std::string name = rdkafka::canonical_name(assignment.substr(0, equals));
  inputs.properties[name] = {{assignment.substr(equals + 1)}, "-X " + name};
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  CLI::App app("A Prometheus exporter for Apache Kafka.", "tidemark");
  app.allow_extras();
  app.footer(R"(Commands, which take the same flags:
  (none)        Serve metrics.
  check         Try the connection, rights and declared state, and say how to mend them.
  lag           Show the consumer groups, worst first.
  topics apply  Show how the topics of [[topics]] stand. With --yes, create the missing ones.)");
  app.get_formatter()->column_width(44);
  // Every flag may be given again. One without a placeholder is a switch: --name, --no-name or --name=false.
  const auto add = [&](const std::string& flag, std::string_view placeholder, std::string_view help) {
    CLI::Option* option = placeholder.empty() ? app.add_flag(fmt::format("{},!--no-{}", flag, flag.substr(2)))
                                              : app.add_option(flag)->type_name(std::string(placeholder));
    return option->description(std::string(help))->take_all();
  };
  const CLI::Option* version = app.add_flag("--version")->description("Print the version and exit.");
  const CLI::Option* file = add("--config.file", "PATH", "A TOML file of settings. Flags win over it.");
  const CLI::Option* check = app.add_flag("--config.check")->description("Check the configuration and exit.");
  const CLI::Option* yes = app.add_flag("--yes")->description("Let topics apply create topics.");
  const CLI::Option* properties = add("-X", "PROPERTY=VALUE", "A connection property, by librdkafka's name.");
  std::vector<std::pair<const Setting*, const CLI::Option*>> options;
  for (const Setting& setting : settings()) {
    const std::string by_default =
        setting.default_value.empty() ? "" : fmt::format(" [{}]", setting.default_value);
    options.emplace_back(&setting, add(fmt::format("--{}", setting.name), setting.placeholder,
                                       std::string(setting.help) + by_default));
  }
  add_lag_flags(app);
  std::map<std::string_view, const CLI::Option*> inherited;
  for (const InheritedFlag& flag : inherited_flags()) {
    inherited[flag.name] = add(fmt::format("--{}", flag.name), flag.placeholder,
                               flag.help.empty() ? "Has no meaning here." : flag.help)
                               ->group("kafka_exporter's flags");
  }

  CommandLine line;
  try {
    app.parse(reversed_with_empty_values(arguments));
  } catch (const CLI::CallForHelp&) {
    return {.action = CommandLine::Action::show_help, .help = app.help()};
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  std::vector<std::string> extras = app.remaining();
  line.action = take_command(extras);
  if (!extras.empty()) refuse_extra(extras.front(), arguments, app);
  line.lag = read_lag_flags(app, line.action);
  line.is_confirmed = yes->as<bool>();
  if (*yes && line.action != CommandLine::Action::apply_topics)
    throw Error("--yes: only topics apply takes it");

  if (*check && line.lag.is_gate) throw Error("--config.check: it would pass the gate without looking");
  if (*check) line.action = CommandLine::Action::check_config;
  if (*version) line.action = CommandLine::Action::show_version;
  if (*file) line.config_file = file->results().back();
  for (const std::string& assignment : properties->results()) add_property(line.inputs, assignment);
  for (const auto& [setting, option] : options) {
    for (const std::string& text : option->results()) {
      std::vector<Input>& values = line.inputs.settings[setting->name];
      if (!setting->is_list) values.clear();
      values.push_back({{text}, option->get_name()});
    }
  }
  for (const auto& [name, option] : inherited) {
    if (option->count() > 0) line.inherited[name] = option->results().back();
  }
  return line;
}

}  // namespace tidemark::config
