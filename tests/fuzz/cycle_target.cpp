// Takes replies on through `advance` and into a scrape, since a broker can tell any 64-bit offset or
// timestamp. The input is a row of parts, each with its kind and its length in front.
#include <algorithm>
#include <deque>

#include "fuzz/replies.hpp"
#include "fuzz/target.hpp"
#include "metrics/snapshot_part.hpp"
#include "model/history.hpp"
#include "model/lag.hpp"
#include "wire/describe_groups.hpp"
#include "wire/list_offsets.hpp"
#include "wire/metadata.hpp"
#include "wire/offset_fetch.hpp"
#include "wire/share_group_offsets.hpp"

namespace tidemark::fuzz {
namespace {

enum class Part : std::uint8_t {
  metadata,
  ends,
  starts,
  last_stable,
  commits,
  share_lags,
  classic_group,
  streams_group,
  // Answers to the look-ups that follow, whatever those ask.
  findings,
  // Seconds since the last one, the topics' retention, and flags. What was told stays for the next.
  end_of_cycle,
  count,
};

constexpr int most_cycles = 8;
constexpr model::Millis wall_at_start = 1'800'000'000'000;

class Cycles {
 public:
  Cycles() {
    static const model::GroupPolicy policy{.max_lag_time = std::chrono::seconds(30)};
    rules_.needs = metrics::Selection().needs();
    rules_.policies.of_group = [](std::string_view group) { return group == "billing" ? &policy : nullptr; };
  }

  void take(Part part, const wire::Reply& reply) {
    switch (part) {
      case Part::metadata:
        layout_ = wire::read_named_topics(reply).layout;
        groups_.clear();
        break;
      case Part::ends:
        return take_edges(model::LogEdge::end, reply);
      case Part::starts:
        return take_edges(model::LogEdge::start, reply);
      case Part::last_stable:
        return take_edges(model::LogEdge::last_stable, reply);
      case Part::commits:
        for (const auto& told : wire::read_offset_fetch(reply, "", layout_))
          group(told.name).commits = told.commits;
        break;
      case Part::share_lags:
        for (const auto& told : wire::read_share_group_offsets(reply, layout_))
          group(told.name).share_lags = told.lags;
        break;
      case Part::classic_group:
        return take_members(model::GroupType::classic, reply);
      case Part::streams_group:
        return take_members(model::GroupType::streams, reply);
      case Part::findings:
        for (const auto& told : wire::read_list_offsets(reply, layout_))
          findings_.push_back({told.offset.value_or(-1), told.stamp});
        break;
      default:
        if (++cycles_ <= most_cycles) end_cycle(reply.body());
    }
  }

  void scrape() const {
    if (snapshot_) metrics::write_snapshots({snapshot_}, {}, {}, [](std::string_view) {});
  }

 private:
  model::Group& group(std::string_view name) {
    return groups_.try_emplace(std::string(name), model::Group{std::string(name)}).first->second;
  }

  void take_edges(model::LogEdge edge, const wire::Reply& reply) {
    for (const auto& told : wire::read_list_offsets(reply, layout_))
      layout_.partitions[told.partition].offset(edge) = told.offset;
  }

  void take_members(model::GroupType type, const wire::Reply& reply) {
    for (const auto& told : wire::read_group_descriptions(type, reply, layout_))
      group(told.name).membership = told.membership;
  }

  std::vector<model::LookUp> answer(std::span<const model::LookUp> round) {
    std::vector<model::LookUp> answered;
    for (const model::LookUp& asked : round.first(std::min(round.size(), findings_.size()))) {
      answered.push_back({asked.partition, asked.probe, findings_.front()});
      findings_.pop_front();
    }
    return answered;
  }

  void end_cycle(wire::Reader in) {
    elapsed_ += std::chrono::seconds(static_cast<std::uint16_t>(in.int16()));
    const model::Instant now = model::Instant(std::chrono::hours(1)) + elapsed_;
    model::TopicSettings settings{.deletes = true};
    if (const std::chrono::milliseconds retention(in.int64()); retention.count() >= 0)
      settings.retention = settings.local_retention = retention;
    settings.compacted = in.boolean();
    settings.tiered = in.boolean();
    auto survey = std::make_shared<model::Survey<model::TopicSettings>>();
    survey->at = now;
    for (const model::Topic& topic : layout_.topics) survey->topics[topic.name] = {topic.id, settings};

    model::Observation observation{.layout = layout_,
                                   .offsets_at = now,
                                   .offsets_by = now,
                                   .may_have_transactions = in.boolean(),
                                   .every_group_listed = in.boolean(),
                                   .commits_at = now,
                                   .commits_at_wall = std::chrono::system_clock::time_point(
                                       std::chrono::milliseconds(wall_at_start) + elapsed_),
                                   .settings = survey};
    for (const auto& [name, told] : groups_) observation.groups.push_back(told);
    const model::LookUpService service{.ask = [this](auto round) { return answer(round); },
                                       .can_ask = [](model::Index) { return true; },
                                       .tells_max_timestamp = in.boolean(),
                                       .tells_local_start = true};
    snapshot_ = std::make_shared<model::Snapshot>(
        model::advance(history_, std::move(observation), rules_, now, &service));
    for (const model::Subscription& one : snapshot_->subscriptions) {
      require(model::backlog(*snapshot_, one).value_or(0) >= 0, "no backlog is negative");
      require(!one.time_lag || one.time_lag->least >= 0, "no lag in seconds is negative");
    }
  }

  model::Rules rules_;
  model::Layout layout_ = sample_layout();
  std::map<std::string, model::Group> groups_;
  std::deque<model::Finding> findings_;
  model::History history_;
  std::shared_ptr<const model::Snapshot> snapshot_;
  model::Duration elapsed_{};
  int cycles_ = 0;
};

void try_cycles(std::string_view input) {
  Cycles cycles;
  for (wire::Reader in(input); in.remaining() > 0;) {
    const auto part = static_cast<Part>(static_cast<std::uint8_t>(in.int8()) % static_cast<int>(Part::count));
    // Of these readers, only OffsetFetch's looks at the version.
    cycles.take(part, {wire::offset_fetch_batched, std::string(in.legacy_string())});
  }
  cycles.scrape();
}

std::string part_of(Part kind, std::string_view body) {
  return wire::Writer().int8(static_cast<std::int8_t>(kind)).legacy_string(body).take();
}

struct Numbers {
  model::Offset start;
  model::Offset committed;
  model::Offset end;
  model::Millis stamp;
  std::int64_t retention;
};

// Two cycles. In the second the log has grown to its end.
std::string two_cycles(const Numbers& numbers, bool flags) {
  wire::Writer settings;
  settings.int16(15)
      .int64(numbers.retention)
      .boolean(flags)
      .boolean(flags)
      .boolean(flags)
      .boolean(true)
      .boolean(true);
  const std::string end_of_cycle = part_of(Part::end_of_cycle, settings.take());
  return part_of(Part::starts, list_offsets_body(numbers.start)) +
         part_of(Part::ends, list_offsets_body(numbers.end - 1)) +
         part_of(Part::last_stable, list_offsets_body(numbers.committed)) +
         part_of(Part::commits, offset_fetch_body(wire::offset_fetch_batched, numbers.committed)) +
         part_of(Part::findings, list_offsets_body(numbers.start, numbers.stamp / 2)) +
         part_of(Part::findings, list_offsets_body(numbers.end / 8, numbers.stamp)) + end_of_cycle +
         part_of(Part::ends, list_offsets_body(numbers.end)) +
         part_of(Part::findings, list_offsets_body(numbers.committed, numbers.stamp)) + end_of_cycle;
}

}  // namespace

Target cycle_target() {
  constexpr Numbers ordinary{10, 500, 8000, wall_at_start - 600'000, 3'600'000};
  // The text writer's buffer holds 64 KB, and doubles.
  Target target{.name = "cycle", .run = try_cycles, .spare_bytes = std::size_t{256} << 10U};
  for (const Numbers& numbers :
       {ordinary,
        // A topic's backlog, open transactions and lost records add up past 64 bits.
        Numbers{0, 0, INT64_MAX, INT64_MAX, INT64_MAX}, Numbers{INT64_MAX - 2, 0, INT64_MAX, 0, 0},
        Numbers{0, INT64_MAX / 16, INT64_MAX, INT64_MAX / 8, -1}}) {
    for (const bool flags : {false, true}) target.seeds.push_back(two_cycles(numbers, flags));
  }
  target.seeds.push_back(part_of(Part::metadata, metadata_body()) +
                         part_of(Part::share_lags, share_group_offsets_body(INT64_MAX)) +
                         part_of(Part::classic_group, description_body(model::GroupType::classic)) +
                         two_cycles(ordinary, false) +
                         part_of(Part::streams_group, description_body(model::GroupType::streams)) +
                         two_cycles(ordinary, true));
  return target;
}

}  // namespace tidemark::fuzz
