#include "rdkafka/acls.hpp"

#include <fmt/core.h>

#include <set>

namespace tidemark::rdkafka {
namespace {

using model::ResourceType;
using Filter = Owned<rd_kafka_AclBindingFilter_t, rd_kafka_AclBinding_destroy>;

// Null if this librdkafka does not know the type.
Filter all_acls_on(ResourceType type) {
  return Filter(rd_kafka_AclBindingFilter_new(
      static_cast<rd_kafka_ResourceType_t>(type), nullptr, RD_KAFKA_RESOURCE_PATTERN_ANY, nullptr, nullptr,
      RD_KAFKA_ACL_OPERATION_ANY, RD_KAFKA_ACL_PERMISSION_TYPE_ANY, nullptr, 0));
}

// Only those that can bear on a declared right: a cluster may have a hundred thousand.
std::vector<model::Acl> acls_in(const Event& event, ResourceType type,
                                const std::set<std::string_view>& principals) {
  std::vector<model::Acl> acls;
  std::size_t count = 0;
  const rd_kafka_AclBinding_t** bindings = rd_kafka_DescribeAcls_result_acls(event.get(), &count);
  for (const rd_kafka_AclBinding_t* acl : std::span(bindings, count)) {
    const std::string_view principal = rd_kafka_AclBinding_principal(acl);
    const bool allows = rd_kafka_AclBinding_permission_type(acl) == RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW;
    if (allows && principal != "User:*" && !principals.contains(principal)) continue;
    acls.push_back(
        {{std::string(principal), static_cast<model::Operation>(rd_kafka_AclBinding_operation(acl)), type,
          rd_kafka_AclBinding_resource_pattern_type(acl) == RD_KAFKA_RESOURCE_PATTERN_PREFIXED,
          rd_kafka_AclBinding_name(acl)},
         rd_kafka_AclBinding_host(acl),
         allows});
  }
  return acls;
}

}  // namespace

model::RightsSurvey survey_rights(Admin& admin, std::span<const model::Right> rights, model::BrokerId broker,
                                  model::Faults& faults) {
  constexpr model::ApiKey api = model::ApiKey::describe_acls;
  std::set<std::string_view> principals;
  std::set<ResourceType> types;
  for (const model::Right& right : rights) {
    principals.insert(right.permission.principal);
    types.insert(right.permission.resource_type);
  }
  std::vector<std::pair<ResourceType, Filter>> asked;
  std::vector<AdminCall> calls;
  for (const ResourceType type : types) {
    rd_kafka_AclBindingFilter_t* filter = asked.emplace_back(type, all_acls_on(type)).second.get();
    if (filter != nullptr) {
      calls.push_back({broker, [filter](rd_kafka_t* client, const auto* options, rd_kafka_queue_t* queue) {
                         rd_kafka_DescribeAcls(client, filter, options, queue);
                       }});
      continue;
    }
    asked.pop_back();
    faults.push_back({api,
                      {model::cause::unsupported,
                       fmt::format("librdkafka {} cannot read the ACLs of a {}; run with 2.6 or later",
                                   rd_kafka_version_str(), name(type))}});
  }

  model::RightsSurvey survey{.at = model::Clock::now()};
  const auto results = admin.run(calls);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) {
      faults.push_back({api, results[i].failure()});
      continue;
    }
    if (const auto error = rd_kafka_event_error(results[i]->get()); error != RD_KAFKA_RESP_ERR_NO_ERROR) {
      admin.add_error(faults, api, error, "ACLs");
      continue;
    }
    const std::vector<model::Acl> acls = acls_in(*results[i], asked[i].first, principals);
    for (const model::Right& right : rights) {
      if (right.permission.resource_type == asked[i].first)
        survey.rights.push_back({right.permission, is_granted(right, acls)});
    }
  }
  return survey;
}

}  // namespace tidemark::rdkafka
