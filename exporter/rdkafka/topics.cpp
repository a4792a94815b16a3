#include "rdkafka/topics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "model/text.hpp"

namespace tidemark::rdkafka {
namespace {

// librdkafka's cost is quadratic in the size of both calls.
constexpr std::size_t partitions_per_call = 500;
constexpr std::size_t topics_per_call = 5'000;

template <class Item>
std::span<Item> items(Item* first, int count) {
  return {first, static_cast<std::size_t>(count)};
}

template <class Item>
std::span<Item> batch(std::span<Item> all, std::size_t first, std::size_t size) {
  return all.subspan(first, std::min(size, all.size() - first));
}

// None for -1, which means unlimited.
std::optional<std::int64_t> limit(std::string_view text) {
  std::int64_t value = -1;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value >= 0 ? std::optional(value) : std::nullopt;
}

constexpr std::array setting_names{"retention.ms",         "retention.bytes",       "min.insync.replicas",
                                   "cleanup.policy",       "remote.storage.enable", "local.retention.ms",
                                   "local.retention.bytes"};

std::optional<std::chrono::milliseconds> time_limit(std::string_view text) {
  const auto number = limit(text);
  return number ? std::optional(std::chrono::milliseconds(*number)) : std::nullopt;
}

const Properties& declared_config(const model::DeclaredTopics& declared, const std::string& topic) {
  static const Properties none;
  const auto found = declared.find(topic);
  return found != declared.end() ? found->second.config : none;
}

model::TopicSettings settings_of(const rd_kafka_ConfigResource_t* resource, const Properties& declared) {
  std::map<std::string_view, std::string_view> told;
  std::map<std::string, std::optional<std::string>> values;
  for (const auto& [key, value] : declared) values[key];
  std::size_t count = 0;
  const rd_kafka_ConfigEntry_t** entries = rd_kafka_ConfigResource_configs(resource, &count);
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
    const char* key = rd_kafka_ConfigEntry_name(entry);
    const char* value = rd_kafka_ConfigEntry_value(entry);
    if (value != nullptr) told[key] = value;
    // A value that the broker hides cannot be compared.
    if (!values.empty() && values.erase(key) > 0 && value != nullptr) values[key] = value;
  }
  model::TopicSettings settings{.retention = time_limit(told["retention.ms"]),
                                .retention_bytes = limit(told["retention.bytes"]),
                                .min_insync_replicas = limit(told["min.insync.replicas"])};
  if (!declared.empty()) settings.declared = std::make_shared<const decltype(values)>(std::move(values));
  if (const auto policy = told.find("cleanup.policy"); policy != told.end()) {
    settings.compacted = policy->second.find("compact") != std::string_view::npos;
    settings.deletes = policy->second.find("delete") != std::string_view::npos;
  }
  if (const auto tiered = told.find("remote.storage.enable"); tiered != told.end())
    settings.tiered = tiered->second == "true";
  // -2 stands for the whole log's limit.
  const auto local = [&](const char* name, const char* whole) {
    return told[told[name] == "-2" ? whole : name];
  };
  if (!limit(local("local.retention.bytes", "retention.bytes")))
    settings.local_retention = time_limit(local("local.retention.ms", "retention.ms"));
  return settings;
}

AdminCall describe_configs(std::span<const model::Topic> topics, const model::DeclaredTopics& declared,
                           model::BrokerId broker) {
  return {broker, [topics, &declared](rd_kafka_t* client, const rd_kafka_AdminOptions_t* options,
                                      rd_kafka_queue_t* queue) {
            std::vector<rd_kafka_ConfigResource_t*> resources;
            for (const model::Topic& topic : topics) {
              resources.push_back(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.name.c_str()));
              // Naming the keys makes the reply far smaller.
              for (const char* key : setting_names)
                rd_kafka_ConfigResource_set_config(resources.back(), key, "");
              for (const auto& [key, value] : declared_config(declared, topic.name))
                rd_kafka_ConfigResource_set_config(resources.back(), key.c_str(), "");
            }
            rd_kafka_DescribeConfigs(client, resources.data(), resources.size(), options, queue);
            rd_kafka_ConfigResource_destroy_array(resources.data(), resources.size());
          }};
}

}  // namespace

model::Result<model::Layout> read_layout(Admin& admin, const model::NameFilter& keep_topic) {
  const rd_kafka_metadata_t* reply = nullptr;
  const rd_kafka_resp_err_t error = rd_kafka_metadata(admin.handle(), 1, nullptr, &reply, admin.timeout_ms());
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return admin.explain(error);
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(reply);

  model::LayoutBuilder layout;
  for (const auto& broker : items(metadata->brokers, metadata->broker_cnt)) {
    layout.add_broker({model::BrokerId{broker.id}, {broker.host, static_cast<std::uint16_t>(broker.port)}});
  }
  for (const auto& topic : items(metadata->topics, metadata->topic_cnt)) {
    layout.add_topic(topic.topic, {}, static_cast<model::Index>(topic.partition_cnt));
    for (const auto& partition : items(topic.partitions, topic.partition_cnt)) {
      layout.set_partition(partition.id, partition.leader, items(partition.replicas, partition.replica_cnt),
                           static_cast<std::size_t>(partition.isr_cnt));
    }
  }
  char* id = rd_kafka_clusterid(admin.handle(), 0);
  std::string cluster_id = id != nullptr ? id : "";
  rd_kafka_mem_free(admin.handle(), id);
  return std::move(layout).finish(std::move(cluster_id), keep_topic);
}

rd_kafka_resp_err_t read_offsets(const Admin& admin, model::Layout& layout,
                                 std::span<const model::Index> partitions, model::LogEdge edge) {
  rd_kafka_resp_err_t partition_error = RD_KAFKA_RESP_ERR_NO_ERROR;
  for (std::size_t first = 0; first < partitions.size(); first += partitions_per_call) {
    const auto asked = batch(partitions, first, partitions_per_call);
    const PartitionList list(rd_kafka_topic_partition_list_new(static_cast<int>(asked.size())));
    for (const model::Index partition : asked) {
      const model::Topic& topic = layout.topic_of(partition);
      const auto partition_number = static_cast<std::int32_t>(partition - topic.first_partition);
      rd_kafka_topic_partition_list_add(list.get(), topic.name.c_str(), partition_number)->offset =
          timestamp_of(edge);
    }
    const rd_kafka_resp_err_t error =
        rd_kafka_offsets_for_times(admin.handle(), list.get(), admin.timeout_ms());
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return error;
    for (const auto& answer : items(list->elems, list->cnt)) {
      const auto partition = model::partition_index(layout.find_topic(answer.topic), answer.partition);
      if (answer.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        partition_error = answer.err;
      } else if (partition && answer.offset >= 0) {
        layout.partitions[*partition].offset(edge) = answer.offset;
      }
    }
  }
  return partition_error;
}

model::Survey<model::TopicSettings> read_settings(Admin& admin, const model::Layout& layout,
                                                  const model::DeclaredTopics& declared,
                                                  model::BrokerId broker, model::Faults& faults) {
  constexpr model::ApiKey api = model::ApiKey::describe_configs;
  std::vector<AdminCall> calls;
  std::vector<model::Topic> topics = layout.topics;
  std::erase_if(topics, [](const model::Topic& topic) { return topic.interest == model::Interest::none; });
  for (std::size_t first = 0; first < topics.size(); first += topics_per_call) {
    calls.push_back(describe_configs(batch(std::span(topics), first, topics_per_call), declared, broker));
  }
  model::Survey<model::TopicSettings> survey{.at = model::Clock::now()};
  for (const auto& result : admin.run(calls)) {
    if (!result) {
      faults.push_back({api, result.failure()});
      continue;
    }
    admin.add_error(faults, api, rd_kafka_event_error(result->get()), "topic settings");
    std::size_t count = 0;
    const auto** resources = rd_kafka_DescribeConfigs_result_resources(result->get(), &count);
    for (const rd_kafka_ConfigResource_t* resource : std::span(resources, count)) {
      const model::Topic* topic = layout.find_topic(rd_kafka_ConfigResource_name(resource));
      if (topic == nullptr) continue;
      if (const auto error = rd_kafka_ConfigResource_error(resource); error != RD_KAFKA_RESP_ERR_NO_ERROR) {
        admin.add_error(faults, api, error, model::named("settings of topic", topic->name));
      } else {
        survey.topics[topic->name] = {topic->id,
                                      settings_of(resource, declared_config(declared, topic->name))};
      }
    }
  }
  return survey;
}

}  // namespace tidemark::rdkafka
