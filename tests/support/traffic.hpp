// Real clients of the shared Kafka, to set a scene with. Everything here throws when it fails.
#pragma once

#include <map>
#include <thread>

#include "rdkafka/creating.hpp"
#include "rdkafka/topics.hpp"

namespace tidemark::test {

// A name that no other test, and no other run of this one, uses.
std::string unique_name(const std::string& stem);

// These return once every broker knows.
void create_topics(const std::vector<rdkafka::NewTopic>& topics);
std::string create_topic(int partitions = 1, int replicas = 1, const rdkafka::Properties& settings = {});
void delete_topic(const std::string& topic);

void produce(const std::string& topic, int partition, int count);
void delete_records(const std::string& topic, int partition, std::int64_t before);

// Offsets by partition.
void commit(const std::vector<std::string>& groups, const std::string& topic,
            const std::map<int, std::int64_t>& offsets);
// The same, on the cluster of that client.
void commit(rdkafka::Admin& client, const std::vector<std::string>& groups, const std::string& topic,
            const std::map<int, std::int64_t>& offsets);
// Returns the name of a new group with these commits.
std::string group_at(const std::string& topic, const std::map<int, std::int64_t>& offsets);
void delete_group(const std::string& group);

// Writes records to partition 0 for as long as it exists.
class Producer {
 public:
  Producer(const std::string& topic, int per_second);

 private:
  std::jthread thread_;
};

// A member of a classic group, which commits each record that it reads.
class Consumer {
 public:
  Consumer(const std::string& group, const std::string& topic);

 private:
  std::jthread thread_;
};

}  // namespace tidemark::test
