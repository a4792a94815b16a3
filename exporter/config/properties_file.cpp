#include "config/properties_file.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>
#include <sstream>

#include "config/java.hpp"
#include "config/text_file.hpp"
#include "model/text.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::config {
namespace {

constexpr const char* jaas = "sasl.jaas.config";

std::string trimmed(const std::string& line) {
  constexpr const char* space = " \t\r\f";
  const std::size_t first = line.find_first_not_of(space);
  return first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(space) - first + 1);
}

// To kcat a backslash is a character like any other. It is Java's escape only where kcat could not mean it.
bool has_java_syntax(const std::string& name) {
  return name == jaas || name == "bootstrap.servers" || advice_on_java_property(name, "");
}

bool continues(const std::string& value) {
  return (value.size() - 1 - value.find_last_not_of('\\')) % 2 == 1;
}

// The last of each name counts, as in both kinds of file.
std::map<std::string, Input> read_lines(const std::filesystem::path& path) {
  static const RE2 assignment(R"(([\w.-]+)\s*[=:]\s*(.*))", RE2::Latin1);
  std::map<std::string, Input> properties;
  std::istringstream lines(read_text_file(path, "kafka.properties_file"));
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    line = trimmed(line);
    if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
    std::string name;
    std::string value;
    // The line is not quoted, since it may be a part of a secret.
    if (!RE2::FullMatch(line, assignment, &name, &value) || value.find('\r') != std::string::npos)
      throw Error(
          place +
          ": write it as name=value, one to a line, without quotes or no-break spaces around the name");
    // Such is the last line of wrapped base64.
    if (name.find('.') == std::string::npos && value.find_first_not_of('=') == std::string::npos)
      throw Error(place + ": this seems to be the rest of the value above; put each value on one line");
    name = rdkafka::canonical_name(name);
    for (; has_java_syntax(name) && continues(value) && std::getline(lines, line); ++number)
      value.replace(value.size() - 1, 1, trimmed(line));
    properties[name] = {{value}, fmt::format("{}: {}", place, name), true};
  }
  return properties;
}

// Rewrites what both clients take in a file, and the exporter would refuse elsewhere.
void adapt_spellings(std::map<std::string, Input>& properties) {
  const auto lower = [&](const char* name) {
    return properties.contains(name) ? model::lower_case(properties.at(name).value.text) : "";
  };
  const std::string protocol = lower("security.protocol").empty() ? "plaintext" : lower("security.protocol");
  if (const auto servers = properties.find("bootstrap.servers"); servers != properties.end())
    RE2::GlobalReplace(&servers->second.value.text, fmt::format(R"((?i)\b{}://)", RE2::QuoteMeta(protocol)),
                       "");
  // Java switches the check off with an empty value.
  const auto check = properties.find("ssl.endpoint.identification.algorithm");
  if (check != properties.end() && check->second.value.text.empty()) {
    check->second.value.text = "none";
    if (!protocol.ends_with("ssl")) properties.erase(check);
  }
  if (!lower("sasl.mechanism").empty() && lower("sasl.mechanism") != "gssapi")
    properties.erase("sasl.kerberos.service.name");
}

}  // namespace

Inputs read_properties_file(const std::filesystem::path& path) {
  Inputs inputs{.properties = read_lines(path)};
  if (inputs.properties.empty()) throw Error(path.string() + ": it holds no property");
  adapt_spellings(inputs.properties);
  std::set<std::string> passed_over;
  for (auto& entry : inputs.properties) {
    const std::string& name = entry.first;
    std::string& text = entry.second.value.text;
    if (is_for_other_clients(name) || rdkafka::is_set_by_the_exporter(name)) {
      passed_over.insert(name);
      continue;
    }
    interpret(entry.second, [&](const Value& value) {
      if (RE2::PartialMatch(value.text, R"(\$\{(env|file|directory):)"))
        throw std::invalid_argument(
            "Java's config providers are not run; give this property with -X and ${NAME} or ${file:PATH}");
      if (has_java_syntax(name)) {
        text = unescape(value.text);
      } else if (inputs.properties.contains(jaas) && text.find('\\') != std::string::npos) {
        throw std::invalid_argument("Java and kcat read a backslash differently; give this property with -X");
      }
    });
  }
  for (const std::string& name : passed_over) inputs.properties.erase(name);
  if (!passed_over.empty()) {
    inputs.notices.push_back(fmt::format("{}: these are for other clients, and need no equivalent here: {}",
                                         path.string(), fmt::join(passed_over, ", ")));
  }
  return inputs;
}

}  // namespace tidemark::config
