#include "app/lag.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <future>
#include <list>

#include "app/command.hpp"
#include "auth/secrets.hpp"
#include "collect/own_rights.hpp"
#include "collect/sampler.hpp"
#include "model/text.hpp"
#include "views/json.hpp"
#include "views/terminal.hpp"

namespace tidemark::app {
namespace {

using config::LagOptions;
using model::RankedGroup;
using model::Standing;
using Groups = std::span<const RankedGroup>;

// Often enough to see each partition just after a commit.
constexpr auto gate_pace = std::chrono::milliseconds(250);
constexpr int cycles_in_sample = 4;

collect::Options options_for_lag(collect::Options cluster, const LagOptions& lag) {
  using enum model::Need;
  cluster.needs = {groups, members, commits, share_offsets, high_watermarks, log_starts, markers, time_lag};
  cluster.shard = {};
  cluster.floor_window = lag.sample;
  if (lag.is_gate && lag.sample >= cycles_in_sample * gate_pace)
    cluster.needs = cluster.needs | time_lag_floors;
  if (lag.group) {
    cluster.needs = cluster.needs | time_lag_of_each_partition;
    cluster.declared_groups = {*lag.group};
    cluster.has_declared_groups_only = true;
    cluster.topics = {};
  }
  if (!lag.has_tolerance()) return cluster;
  cluster.policies.of_group = [declared = cluster.policies.of_group, &lag](std::string_view group) {
    const model::GroupPolicy* own = declared(group);
    return own != nullptr && !own->alert && !lag.group ? own : &lag.tolerance;
  };
  return cluster;
}

// All at the same time.
views::Status sample_all(std::list<collect::Sampler>& samplers, const LagOptions& lag) {
  const model::Duration pace = lag.is_gate ? gate_pace : lag.sample / cycles_in_sample;
  std::vector<std::future<std::shared_ptr<const model::Snapshot>>> samples;
  samples.reserve(samplers.size());
  for (collect::Sampler& sampler : samplers)
    samples.push_back(std::async(std::launch::async, [&] { return sampler.sample(lag.sample, pace); }));
  views::Status status;
  for (auto& sample : samples) {
    if (auto snapshot = sample.get()) status.snapshots.push_back(std::move(snapshot));
  }
  for (const collect::Sampler& sampler : samplers) status.clusters.push_back(sampler.health());
  status.now = model::Clock::now();
  return status;
}

// A group that was asked for by name is missing from the clusters that it is not on.
std::vector<RankedGroup> groups_to_show(const views::Status& status, const LagOptions& lag) {
  std::vector<RankedGroup> groups = model::rank_groups(status.snapshots);
  if (lag.group)
    std::erase_if(groups, [](const RankedGroup& group) { return group.facts->is_missing == true; });
  return groups;
}

void print_groups(const views::Status& status, Groups groups, const LagOptions& lag) {
  const bool is_terminal = isatty(STDOUT_FILENO) == 1 && auth::environment("TERM") != "dumb";
  views::Screen screen{.has_colour = is_terminal && auth::environment("NO_COLOR").empty()};
  std::string text;
  if (lag.watches && !lag.as_json) text = is_terminal ? "\x1b[H\x1b[2J" : "\n";
  if (winsize size{}; lag.watches && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0)
    screen.most_rows = static_cast<std::size_t>(std::max(size.ws_row - (lag.group ? 16 : 4), 3));

  if (lag.as_json) {
    text += views::groups_as_json(status, groups, lag.group.has_value()) + '\n';
  } else if (lag.group) {
    for (const RankedGroup& group : groups)
      text += (&group == groups.data() ? "" : "\n") + views::group_as_text(status, group, screen);
  } else if (!status.snapshots.empty()) {
    text += views::groups_as_text(status, groups, screen);
  }
  // A reader that has left, as head does, is no fault.
  if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0) {
    if (errno == EPIPE) std::_Exit(lag.is_gate ? EXIT_FAILURE : EXIT_SUCCESS);
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

// Returns whether there is an answer.
bool tell_problems(const views::Status& status, Groups groups, const LagOptions& lag) {
  for (const model::Health& health : status.clusters) {
    const std::string prefix =
        status.clusters.size() > 1 ? model::named("cluster", health.cluster) + ": " : "";
    for (const std::string& problem : views::problems_of(status, health)) complain(prefix + problem);
  }
  const bool is_whole = status.snapshots.size() == status.clusters.size();
  if (!lag.group && groups.empty() && is_whole)
    complain(
        "no group can be seen; if there are any, look at the filters, and at the rights with tidemark check");
  const auto is_read = [](const RankedGroup& one) { return one.facts->has_commits; };
  if (!lag.group) return is_whole;
  if (!groups.empty()) return is_whole && std::ranges::any_of(groups, is_read);
  if (is_whole) complain(model::named("group", *lag.group) + " does not exist");
  return false;
}

bool may_hide_a_group(const views::Status& status) {
  return std::ranges::any_of(status.clusters,
                             [](const model::Health& health) {
                               return !health.collectors.at(model::Collector::groups).success;
                             }) ||
         std::ranges::any_of(status.snapshots,
                             [](const auto& snapshot) { return snapshot->groups_left_out > 0; });
}

// Kafka leaves such a topic out of a group's commits, without an error.
void warn_of_hidden_topics(collect::Sampler& sampler) {
  model::Faults faults;
  const auto rights = collect::read_own_rights(sampler.pool(), std::string(model::transaction_log), faults);
  if (rights && !rights->on_any_topic.has(model::Operation::describe))
    complain("Describe covers only some topics, and lag on any other is not seen");
}

std::string_view why_undecided(const RankedGroup& group) {
  const Standing standing = group.lag.standing;
  if (group.lag.uncounted_partitions > 0) return "a partition has records and no usable commit";
  if (standing == Standing::no_commits) return "it has no commits";
  if (standing == Standing::unknown) return "its commits or offsets cannot be read";
  if (group.facts->type == model::GroupType::share)
    return "a share group has no lag in seconds; use --max-lag";
  return "its lag in seconds is not known well enough; try a longer --sample";
}

// A gate that cannot see does not open.
int judge_gate(const views::Status& status, Groups groups, const LagOptions& lag) {
  int judged = 0;
  int past = 0;
  int undecided = 0;
  for (const RankedGroup& group : groups) {
    if (!group.has_tolerance() || (group.is_silenced() && !lag.group)) continue;
    const Standing standing = group.lag.standing;
    // Of all the groups, some are Connect's workers and the like, which never commit.
    if (standing == Standing::no_commits && !group.facts->is_missing.has_value()) continue;
    ++judged;
    const std::string subject = model::named("group", group.facts->name);
    if (standing == Standing::past_tolerance) {
      ++past;
      complain(subject + " is past its tolerance");
    } else if (standing != Standing::ok) {
      ++undecided;
      complain(fmt::format("{} cannot be judged: {}", subject, why_undecided(group)));
    }
  }
  if (past > 0) return exit_past_tolerance;
  if (!lag.group && may_hide_a_group(status)) {
    complain("the gate stays shut, since not every group could be read");
    return EXIT_FAILURE;
  }
  if (judged == 0)
    complain(
        "there is nothing to judge: no group has both commits and a tolerance; give --max-lag or "
        "--max-lag-time, or declare one");
  return judged > 0 && undecided == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

int show_lag(const config::Config& config, const LagOptions& options) {
  begin_command("lag", config);
  std::list<collect::Sampler> samplers;
  for (const collect::Options& cluster : config.clusters)
    samplers.emplace_back(options_for_lag(cluster, options));
  if (isatty(STDERR_FILENO) == 1 && options.sample.count() > 0)
    complain(fmt::format("measuring rates for {}", model::spell_seconds(model::in_seconds(options.sample))));
  while (true) {
    const model::Instant start = model::Clock::now();
    const views::Status status = sample_all(samplers, options);
    const std::vector<RankedGroup> groups = groups_to_show(status, options);
    print_groups(status, groups, options);
    const bool has_answer = tell_problems(status, groups, options);
    if (!options.watches && !has_answer) return EXIT_FAILURE;
    if (options.is_gate) {
      std::ranges::for_each(samplers, warn_of_hidden_topics);
      return judge_gate(status, groups, options);
    }
    if (!options.watches) return EXIT_SUCCESS;
    // A cluster that did not answer is reconnected to only while its pool runs.
    for (collect::Sampler& sampler : samplers)
      sampler.pool().wait_until(std::max(start + options.sample, model::Clock::now() + gate_pace));
  }
}

}  // namespace tidemark::app
