// Kafka's access rules, and whether they grant a declared right.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/types.hpp"

namespace tidemark::model {

// Both have Kafka's numbers.
enum class ResourceType : std::uint8_t { topic = 2, group, cluster, transactional_id };
enum class Operation : std::uint8_t {
  all = 2,
  read,
  write,
  create,
  remove,
  alter,
  describe,
  cluster_action,
  describe_configs,
  alter_configs,
  idempotent_write,
};

// As a principal's name, a host or a literal resource.
inline constexpr std::string_view wildcard = "*";
inline constexpr std::string_view cluster_resource = "kafka-cluster";

// The label values. An operation's is as kafka-acls takes it.
std::string_view name(ResourceType type);
std::string_view name(Operation operation);

// Those that Kafka ever checks on such a resource, without `all`.
std::span<const Operation> operations_on(ResourceType type);

struct Permission {
  std::string principal;
  Operation operation{};
  ResourceType resource_type{};
  bool is_prefixed = false;
  std::string resource;

  auto operator<=>(const Permission&) const = default;
  [[nodiscard]] std::string_view pattern_type() const { return is_prefixed ? "prefixed" : "literal"; }
};

struct Acl {
  Permission permission;
  std::string host;
  bool allows = false;
};

// An [[acls]] entry, for one operation.
struct Right {
  Permission permission;
  std::vector<std::string> hosts{std::string(wildcard)};
};

// Whether the principal may do it to every resource that the right names, from each of its hosts.
bool is_granted(const Right& right, std::span<const Acl> acls);

// One round of comparing the declared rights. Those whose ACLs could not be read are not in it.
struct RightsSurvey {
  struct Entry {
    Permission permission;
    bool is_granted = false;
  };
  Instant at;
  std::vector<Entry> rights;
};

}  // namespace tidemark::model
