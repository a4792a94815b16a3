#include "config/file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "config/text_file.hpp"
#include "config/values.hpp"
#include "model/text.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::config {
namespace {

// toml++ recurses once for each part of a dotted key, without a limit.
constexpr std::size_t max_dots_in_a_line = 1000;
constexpr std::size_t max_clusters = 100;
constexpr std::string_view properties_prefix = "kafka.properties.";

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_text_file(path, "--config.file");
  std::size_t dots = 0;
  for (const char letter : text) {
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > max_dots_in_a_line)
      throw Error(fmt::format("{}: a line has more than 1,000 dots; split it", path.string()));
  }
  return text;
}

class FileReader {
 public:
  explicit FileReader(std::filesystem::path path, bool is_cluster = false)
      : path_(std::move(path)), is_cluster_(is_cluster) {}

  Inputs read(const toml::table& root) && {
    read_table(root, "");
    return std::move(inputs_);
  }

 private:
  // A key may be dotted, quoted or in a table of its own, and in any letter case: all give the same `key`
  // here.
  void read_table(const toml::table& table, const std::string& prefix) {
    for (const auto& [name, node] : table) {
      const std::string key = full_key(prefix, model::lower_case(name.str()));
      if (key == "clusters") {
        read_clusters(node);
      } else if (std::vector<Entry>* entries = entries_named(key)) {
        read_entries(node, key, *entries);
        inputs_.lists.insert(key);
      } else if (node.is_table() && !node.as_table()->empty()) {
        read_table(*node.as_table(), key + ".");
      } else if (key.starts_with(properties_prefix)) {
        const std::string property = rdkafka::canonical_name(key.substr(properties_prefix.size()));
        if (!inputs_.properties.emplace(property, input(node, key)).second)
          refuse(node, key, "it is set twice");
      } else if (!node.is_table() || !is_section(key)) {
        read_setting(node, key);
      }
    }
  }

  // In an entry of [[clusters]], the keys of [kafka] need no table.
  std::string full_key(const std::string& prefix, const std::string& name) {
    const std::string table = name.substr(0, name.find('.'));
    const bool is_kafkas = is_cluster_ && prefix.empty() && !is_section(table) &&
                           entries_named(name) == nullptr && name != "clusters" && name != "shard";
    return (is_kafkas ? "kafka." : prefix) + name;
  }

  void read_clusters(const toml::node& array) {
    if (is_cluster_) refuse(array, "clusters", "one cluster cannot hold others");
    if (array.is_array() && array.as_array()->empty()) return;
    if (!array.is_array_of_tables()) refuse(array, "clusters", "write each entry under [[clusters]]");
    if (array.as_array()->size() > max_clusters) refuse(array, "clusters", "there may be at most 100");
    for (const toml::node& table : *array.as_array())
      inputs_.clusters.emplace_back(FileReader(path_, true).read(*table.as_table())).origin =
          origin(table, "clusters");
  }

  std::vector<Entry>* entries_named(const std::string& key) {
    if (key == "groups") return &inputs_.groups;
    if (key == "topics") return &inputs_.topics;
    return key == "acls" ? &inputs_.acls : nullptr;
  }

  static bool is_section(const std::string& key) {
    return key + "." == properties_prefix || std::ranges::any_of(settings(), [&](const Setting& setting) {
             return setting.name.starts_with(key + ".");
           });
  }

  void read_setting(const toml::node& node, const std::string& key) {
    const auto setting = std::ranges::find(settings(), key, &Setting::key);
    if (setting == settings().end()) refuse_unknown(node, key);
    if (is_cluster_ && !setting->is_for_one_cluster())
      refuse(node, key, "it holds for the whole process; write it before the first [[clusters]]");
    const auto [entry, is_first] = inputs_.settings.try_emplace(setting->name);
    if (!is_first) refuse(node, key, "it is set twice");
    if (setting->is_list && node.is_array()) {
      for (const toml::node& item : *node.as_array()) entry->second.push_back(input(item, key));
    } else {
      entry->second.push_back(input(node, key));
    }
  }

  void read_entries(const toml::node& array, const std::string& kind, std::vector<Entry>& entries) const {
    if (array.is_array() && array.as_array()->empty()) return;
    if (!array.is_array_of_tables()) refuse(array, kind, fmt::format("write each entry under [[{}]]", kind));
    for (const toml::node& table : *array.as_array()) {
      Entry& entry = entries.emplace_back(Entry{origin(table, kind)});
      for (const auto& [name, node] : *table.as_table())
        read_field(node, kind, model::lower_case(name.str()), entry);
    }
  }

  // A setting's name may be dotted without quotes, which makes tables of its parts.
  void read_field(const toml::node& node, const std::string& kind, const std::string& key,
                  Entry& entry) const {
    const std::string full_key = fmt::format("{}.{}", kind, key);
    const bool is_topic_setting = full_key.starts_with("topics.config.");
    if (node.is_table() && (is_topic_setting || key.find('.') == std::string::npos)) {
      for (const auto& [name, inner] : *node.as_table())
        read_field(inner, kind, fmt::format("{}.{}", key, name.str()), entry);
      return;
    }
    const bool takes_list = is_topic_setting || full_key == "acls.operation" || full_key == "acls.host";
    Input field = takes_list && node.is_array() ? joined(*node.as_array(), full_key) : input(node, full_key);
    if (!entry.fields.emplace(key, std::move(field)).second) refuse(node, full_key, "it is set twice");
  }

  [[nodiscard]] Input joined(const toml::array& array, const std::string& key) const {
    std::vector<std::string> items;
    for (const toml::node& item : array) items.push_back(input(item, key).value.text);
    return {{fmt::format("{}", fmt::join(items, ",")), path_.parent_path()}, origin(array, key)};
  }

  [[nodiscard]] Input input(const toml::node& node, const std::string& key) const {
    std::string text;
    if (const auto* string = node.as_string()) {
      text = string->get();
    } else if (const auto* integer = node.as_integer()) {
      text = std::to_string(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
      text = fmt::to_string(real->get());
    } else if (const auto* flag = node.as_boolean()) {
      text = fmt::to_string(flag->get());
    } else {
      refuse(node, key, "it takes one value, such as a string in quotes");
    }
    return {{std::move(text), path_.parent_path()}, origin(node, key)};
  }

  [[nodiscard]] std::string origin(const toml::node& node, const std::string& key) const {
    return fmt::format("{}:{}: {}", path_.string(), node.source().begin.line, key);
  }

  [[noreturn]] void refuse(const toml::node& node, const std::string& key, std::string_view reason) const {
    throw Error(fmt::format("{}: {}", origin(node, key), reason));
  }

  [[noreturn]] void refuse_unknown(const toml::node& node, const std::string& key) const {
    std::vector<std::string> keys{"groups", "topics", "acls", "clusters"};
    for (const Setting& setting : settings()) keys.push_back(setting.key());
    for (const char* family : {"sasl.", "ssl.", "security."}) {
      if (const auto at = key.find(family); at != std::string::npos)
        keys = {std::string(properties_prefix) + key.substr(at)};
    }
    refuse(node, key, fmt::format("unknown key; did you mean {}?", nearest(key, keys)));
  }

  std::filesystem::path path_;
  bool is_cluster_;
  Inputs inputs_;
};

}  // namespace

Inputs read_file(const std::filesystem::path& path) {
  try {
    return FileReader(path).read(toml::parse(read_text(path)));
  } catch (const toml::parse_error& error) {
    // What toml++ "saw" can be a part of a password that lacks its quotes.
    std::string description(error.description());
    const bool saw_no_break_space = description.ends_with("saw '\\u00A0'");
    description = description.substr(0, description.find(", saw")) +
                  (saw_no_break_space ? ", not a no-break space" : "");
    throw Error(fmt::format("{}:{}: not valid TOML at column {}: {}", path.string(),
                            error.source().begin.line, error.source().begin.column, description));
  }
}

}  // namespace tidemark::config
