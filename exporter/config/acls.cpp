#include "config/acls.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "config/entries.hpp"
#include "config/values.hpp"
#include "model/text.hpp"

namespace tidemark::config {
namespace {

using model::Operation;
using model::ResourceType;

// Kafka's tools and APIs write DescribeConfigs, DESCRIBE_CONFIGS and transactional-id.
std::string bare(std::string_view name) {
  std::string letters = model::lower_case(name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-'; });
  return letters;
}

template <class Choice>
Choice choose(const std::string& text, const std::vector<Choice>& choices, std::string_view what) {
  std::vector<std::string_view> names;
  for (const Choice choice : choices) {
    if (bare(name(choice)) == bare(text)) return choice;
    names.push_back(name(choice));
  }
  throw std::invalid_argument(fmt::format("{:?} is not {}: {}", text, what, fmt::join(names, ", ")));
}

ResourceType parse_resource_type(const std::string& text) {
  using enum ResourceType;
  return choose<ResourceType>(text, {topic, group, cluster, transactional_id}, "a type of resource");
}

Operation parse_operation(const std::string& text, ResourceType type) {
  std::vector<Operation> choices{Operation::all};
  std::ranges::copy(operations_on(type), std::back_inserter(choices));
  return choose(text, choices, fmt::format("an operation on a {}", name(type)));
}

std::string parse_principal(const std::string& text) {
  // Kafka compares these as they are written.
  if (!RE2::FullMatch(text, R"([^:=\s]+:.+)") ||
      (model::lower_case(text).starts_with("user:") && !text.starts_with("User:")))
    throw std::invalid_argument("write it with its type, as Kafka does: User:billing");
  return text;
}

std::vector<std::string> parse_hosts(const std::string& text) {
  std::vector<std::string> hosts = parse_list(text);
  for (const std::string& host : hosts) {
    if (!RE2::FullMatch(host, R"(\*|[\d.]+|[[:xdigit:]]*:[[:xdigit:]:.]*)"))
      throw std::invalid_argument(fmt::format("{:?} is not an IP address or *", host));
  }
  return hosts;
}

void check_resource(const model::Permission& permission) {
  const std::string& resource = permission.resource;
  if (resource.empty()) throw std::invalid_argument("an entry needs a resource");
  if (permission.resource_type == ResourceType::cluster &&
      (resource != model::cluster_resource || permission.is_prefixed))
    throw std::invalid_argument("a cluster needs no resource and no pattern_type");
  if (resource.ends_with('*') && (resource != model::wildcard || permission.is_prefixed))
    throw std::invalid_argument(fmt::format(
        R"(Kafka takes a * only alone, as a literal; for a prefix, write resource = {:?} and pattern_type = "prefixed")",
        resource.substr(0, resource.size() - 1)));
}

std::vector<model::Right> read_entry(const Entry& entry) try {
  model::Right right;
  model::Permission& permission = right.permission;
  std::vector<std::string> operations;
  read_fields(entry,
              {{"principal", [&](const std::string& text) { permission.principal = parse_principal(text); }},
               {"operation", [&](const std::string& text) { operations = parse_list(text); }},
               {"resource_type",
                [&](const std::string& text) { permission.resource_type = parse_resource_type(text); }},
               {"pattern_type",
                [&](const std::string& text) {
                  permission.is_prefixed = parse_choice(text, {"literal", "prefixed"}) == "prefixed";
                }},
               {"resource", [&](const std::string& text) { permission.resource = text; }},
               {"host", [&](const std::string& text) { right.hosts = parse_hosts(text); }}});
  for (const char* key : {"principal", "operation", "resource_type"}) {
    if (!entry.fields.contains(key)) throw std::invalid_argument(fmt::format("an entry needs its {}", key));
  }
  if (permission.resource_type == ResourceType::cluster && permission.resource.empty())
    permission.resource = model::cluster_resource;
  check_resource(permission);

  std::vector<model::Right> rights(operations.size(), right);
  for (std::size_t i = 0; i < rights.size(); ++i)
    rights[i].permission.operation = parse_operation(operations[i], permission.resource_type);
  return rights;
} catch (const std::invalid_argument& error) {
  throw Error(fmt::format("{}: {}", entry.origin, error.what()));
}

}  // namespace

std::vector<model::Right> declare_rights(const std::vector<Entry>& entries) {
  std::vector<model::Right> rights;
  std::set<model::Permission> taken;
  for (const Entry& entry : entries) {
    for (model::Right& right : read_entry(entry)) {
      if (!taken.insert(right.permission).second)
        throw Error(fmt::format("{}: {} on this resource is declared twice for this principal", entry.origin,
                                name(right.permission.operation)));
      rights.push_back(std::move(right));
    }
  }
  return rights;
}

}  // namespace tidemark::config
