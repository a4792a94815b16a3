#include "rdkafka/groups.hpp"

#include <fmt/core.h>

#include <span>

#include "model/text.hpp"

namespace tidemark::rdkafka {
namespace {

using model::ApiKey;

// True if there is no error; otherwise it is added to `faults`.
bool is_fine(Admin& admin, ApiKey api, rd_kafka_resp_err_t error, const model::Group& group,
             model::Faults& faults) {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return true;
  admin.add_error(faults, api, error, model::named("group", group.name));
  return false;
}

model::Membership membership_of(const rd_kafka_ConsumerGroupDescription_t* description,
                                const model::Layout& layout) {
  model::MembershipBuilder group(layout);
  for (std::size_t i = 0; i < rd_kafka_ConsumerGroupDescription_member_count(description); ++i) {
    const rd_kafka_MemberDescription_t* member = rd_kafka_ConsumerGroupDescription_member(description, i);
    group.add_member(rd_kafka_MemberDescription_consumer_id(member),
                     rd_kafka_MemberDescription_client_id(member), rd_kafka_MemberDescription_host(member));
    const auto* owned = rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(member));
    for (const auto& entry : std::span(owned->elems, static_cast<std::size_t>(owned->cnt)))
      group.assign(entry.topic, {&entry.partition, 1});
  }
  const char* state =
      rd_kafka_consumer_group_state_name(rd_kafka_ConsumerGroupDescription_state(description));
  return std::move(group).finish(model::group_state(state), std::nullopt);
}

}  // namespace

AdminCall list_groups_call(model::BrokerId broker) { return {broker, rd_kafka_ListConsumerGroups}; }

std::vector<model::Group> read_listing(Admin& admin, const Event& event, model::BrokerId broker,
                                       model::Faults& faults) {
  const std::string subject = fmt::format("groups of broker {}", number(broker));
  if (const auto error = rd_kafka_event_error(event.get()); error != RD_KAFKA_RESP_ERR_NO_ERROR) {
    admin.add_error(faults, ApiKey::list_groups, error, subject);
    return {};
  }
  std::size_t count = 0;
  const rd_kafka_error_t** errors = rd_kafka_ListConsumerGroups_result_errors(event.get(), &count);
  for (const rd_kafka_error_t* error : std::span(errors, count)) {
    admin.add_error(faults, ApiKey::list_groups, rd_kafka_error_code(error), subject);
  }
  std::vector<model::Group> groups;
  const auto** listings = rd_kafka_ListConsumerGroups_result_valid(event.get(), &count);
  for (const rd_kafka_ConsumerGroupListing_t* listing : std::span(listings, count)) {
    groups.push_back({.name = rd_kafka_ConsumerGroupListing_group_id(listing), .coordinator = broker});
    groups.back().listed_state =
        model::group_state(rd_kafka_consumer_group_state_name(rd_kafka_ConsumerGroupListing_state(listing)));
    if (groups.back().listed_state == model::GroupState::empty) groups.back().membership.emplace();
  }
  return groups;
}

AdminCall describe_group_call(const model::Group& group) {
  return {group.coordinator,
          [&group](rd_kafka_t* client, const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
            const char* name = group.name.c_str();
            rd_kafka_DescribeConsumerGroups(client, &name, 1, options, queue);
          }};
}

void read_members(Admin& admin, const Event& event, const model::Layout& layout, model::Group& group,
                  model::Faults& faults) {
  constexpr ApiKey api = ApiKey::describe_groups;
  if (!is_fine(admin, api, rd_kafka_event_error(event.get()), group, faults)) return;
  std::size_t count = 0;
  const auto** descriptions = rd_kafka_DescribeConsumerGroups_result_groups(event.get(), &count);
  for (const rd_kafka_ConsumerGroupDescription_t* description : std::span(descriptions, count)) {
    const rd_kafka_resp_err_t error =
        rd_kafka_error_code(rd_kafka_ConsumerGroupDescription_error(description));
    // "Dead" also stands for a live group of a type that this librdkafka cannot describe.
    if (is_fine(admin, api, error, group, faults) &&
        rd_kafka_ConsumerGroupDescription_state(description) != RD_KAFKA_CONSUMER_GROUP_STATE_DEAD) {
      group.membership = membership_of(description, layout);
    }
  }
}

AdminCall list_commits_call(const model::Group& group) {
  return {group.coordinator,
          [&group](rd_kafka_t* client, const rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
            rd_kafka_ListConsumerGroupOffsets_t* request =
                rd_kafka_ListConsumerGroupOffsets_new(group.name.c_str(), nullptr);
            rd_kafka_ListConsumerGroupOffsets(client, &request, 1, options, queue);
            rd_kafka_ListConsumerGroupOffsets_destroy(request);
          }};
}

void read_commits(Admin& admin, const Event& event, const model::Layout& layout, model::Group& group,
                  model::Faults& faults) {
  constexpr ApiKey api = ApiKey::offset_fetch;
  if (!is_fine(admin, api, rd_kafka_event_error(event.get()), group, faults)) return;
  std::vector<model::Commit> commits;
  std::size_t count = 0;
  const rd_kafka_group_result_t** results =
      rd_kafka_ListConsumerGroupOffsets_result_groups(event.get(), &count);
  for (const rd_kafka_group_result_t* result : std::span(results, count)) {
    if (!is_fine(admin, api, rd_kafka_error_code(rd_kafka_group_result_error(result)), group, faults)) return;
    const rd_kafka_topic_partition_list_t* list = rd_kafka_group_result_partitions(result);
    if (list == nullptr) continue;
    for (const auto& entry : std::span(list->elems, static_cast<std::size_t>(list->cnt))) {
      const auto partition = model::partition_index(layout.find_topic(entry.topic), entry.partition);
      if (!partition) continue;
      if (!is_fine(admin, api, entry.err, group, faults)) return;
      if (entry.offset >= 0) commits.push_back({*partition, entry.offset});
    }
  }
  group.commits = std::move(commits);
}

}  // namespace tidemark::rdkafka
