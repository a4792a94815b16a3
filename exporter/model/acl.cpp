#include "model/acl.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

// The names that a pattern stands for: one, or all that start with a text.
struct Names {
  std::string_view text;
  bool is_prefix = false;

  [[nodiscard]] bool contain(const Names& other) const {
    return is_prefix ? other.text.starts_with(text) : !other.is_prefix && other.text == text;
  }
};

Names names_of(const Permission& permission) {
  if (!permission.is_prefixed && permission.resource == wildcard) return {"", true};
  return {permission.resource, permission.is_prefixed};
}

bool is_implied_by(Operation wanted, Operation allowed) {
  using enum Operation;
  if (wanted == describe) return allowed == read || allowed == write || allowed == remove || allowed == alter;
  return wanted == describe_configs && allowed == alter_configs;
}

// An Allow must cover all that is wanted, and a Deny need only touch it.
bool decides(const Acl& acl, const Permission& wanted, Operation operation, std::string_view host) {
  constexpr std::string_view everyone = "User:*";
  const Permission& given = acl.permission;
  if (given.resource_type != wanted.resource_type) return false;
  const bool covers_user = given.principal == wanted.principal || given.principal == everyone;
  const bool covers_host = acl.host == host || acl.host == wildcard;
  const bool covers_names = names_of(given).contain(names_of(wanted));
  const bool covers_operation = given.operation == operation || given.operation == Operation::all;
  if (acl.allows) {
    return covers_user && covers_host && covers_names &&
           (covers_operation || is_implied_by(operation, given.operation));
  }
  return covers_operation && (covers_user || wanted.principal == everyone) &&
         (covers_host || host == wildcard) && (covers_names || names_of(wanted).contain(names_of(given)));
}

bool is_granted(const Permission& wanted, Operation operation, std::string_view host,
                std::span<const Acl> acls) {
  bool is_allowed = false;
  for (const Acl& acl : acls) {
    if (!decides(acl, wanted, operation, host)) continue;
    if (!acl.allows) return false;
    is_allowed = true;
  }
  return is_allowed;
}

}  // namespace

std::string_view name(ResourceType type) {
  constexpr auto names = std::to_array<std::string_view>({"topic", "group", "cluster", "transactional_id"});
  return names.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(ResourceType::topic));
}

std::string_view name(Operation operation) {
  constexpr auto names = std::to_array<std::string_view>({"All", "Read", "Write", "Create", "Delete", "Alter",
                                                          "Describe", "ClusterAction", "DescribeConfigs",
                                                          "AlterConfigs", "IdempotentWrite"});
  return names.at(static_cast<std::size_t>(operation) - static_cast<std::size_t>(Operation::all));
}

std::span<const Operation> operations_on(ResourceType type) {
  using enum Operation;
  static constexpr std::array on_topic{read,  write,    create,           remove,
                                       alter, describe, describe_configs, alter_configs};
  static constexpr std::array on_group{read, remove, describe, describe_configs, alter_configs};
  static constexpr std::array on_cluster{create,           alter,         describe,        cluster_action,
                                         describe_configs, alter_configs, idempotent_write};
  static constexpr std::array on_transactional_id{write, describe};
  if (type == ResourceType::topic) return on_topic;
  if (type == ResourceType::group) return on_group;
  if (type == ResourceType::cluster) return on_cluster;
  return on_transactional_id;
}

bool is_granted(const Right& right, std::span<const Acl> acls) {
  const Permission& wanted = right.permission;
  const auto operations = wanted.operation == Operation::all ? operations_on(wanted.resource_type)
                                                             : std::span(&wanted.operation, 1);
  return std::ranges::all_of(operations, [&](Operation operation) {
    return std::ranges::all_of(
        right.hosts, [&](const std::string& host) { return is_granted(wanted, operation, host, acls); });
  });
}

}  // namespace tidemark::model
