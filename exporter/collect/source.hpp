// Where a cycle gets partitions, offsets, commits and members. A failure leaves its facts empty and adds a
// fault.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <stop_token>

#include "collect/options.hpp"
#include "model/failure.hpp"

namespace tidemark::collect {

// Indices into Layout::partitions, ascending.
using PartitionsByLeader = std::map<model::BrokerId, std::vector<model::Index>>;

class Source {
 public:
  virtual ~Source() = default;

  virtual std::optional<model::Layout> read_layout(const model::NameFilter& keep_topic,
                                                   model::Faults& faults) = 0;
  // A group can come twice while its coordinator moves.
  virtual std::vector<model::Group> list_groups(const model::Layout& layout, model::Faults& faults) = 0;
  // For the groups that have no coordinator yet.
  virtual void find_coordinators(std::span<model::Group> groups, model::Faults& faults) = 0;
  // `groups` are sorted by name, here and below. For those whose members are not known yet.
  virtual void read_members(const model::Layout& layout, std::span<model::Group> groups,
                            model::Faults& faults) = 0;
  virtual void read_commits(const model::Layout& layout, std::span<model::Group> groups,
                            model::Faults& faults) = 0;
  virtual void read_share_lags(const model::Layout& layout, std::span<model::Group> groups,
                               model::Faults& faults) = 0;
  virtual void read_offsets(model::Layout& layout, const PartitionsByLeader& partitions, model::LogEdge edge,
                            model::Faults& faults) = 0;
  // Those of `topics` that are known not to exist.
  virtual std::set<std::string> find_missing(const std::vector<std::string>& topics,
                                             model::Faults& faults) = 0;
  virtual bool may_have_transactions(const model::Layout& layout, model::Faults& faults) = 0;

  [[nodiscard]] virtual bool is_up(model::BrokerId broker) const = 0;
};

// Each keeps the pool's brokers up to date. It must outlive them.
std::unique_ptr<Source> make_native_source(broker::Pool& pool);
std::unique_ptr<Source> make_librdkafka_source(broker::Pool& pool, const Options& options,
                                               model::RequestObserver on_request, std::stop_token stop);

}  // namespace tidemark::collect
