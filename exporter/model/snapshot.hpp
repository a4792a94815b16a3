// What a scrape shows of one cluster: sorted flat vectors, with no string or map per partition.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/observation.hpp"

namespace tidemark::model {

struct TopicFacts {
  std::optional<double> messages_per_second;
  TopicSize size;
  TopicSettings settings;
};

struct GroupFacts {
  std::string name;
  std::optional<std::size_t> members;
  // Its series are counted and not written.
  bool over_limit = false;
};

// A group and a topic on which it has at least one commit.
struct Subscription {
  Index group = 0;
  Index topic = 0;
  Index first_commit = 0;
  Index commit_count = 0;
  std::optional<double> consumed_per_second;
};

struct Snapshot {
  // The `kafka_cluster` label; empty for none.
  std::string cluster;
  Layout layout;
  // Beside layout.topics.
  std::vector<TopicFacts> topics;
  std::vector<GroupFacts> groups;
  std::vector<Subscription> subscriptions;
  std::vector<Commit> commits;

  [[nodiscard]] std::span<const Commit> commits_of(const Subscription& subscription) const {
    return std::span(commits).subspan(subscription.first_commit, subscription.commit_count);
  }
};

}  // namespace tidemark::model
