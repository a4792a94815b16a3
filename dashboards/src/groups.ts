import { backlogGraph, stallGraph, timeLagGraph, toleranceGraph } from "./alerting";
import { frame, graph, NEEDS_CLIENTS, NEEDS_PARTITIONS, noneIsGood, rows } from "./panels";
import { aboveZero, CLIENT, derived, everAboveZero, GROUP_TOPIC, list, Queries, top, TOP } from "./queries";

const filters = {
  consumergroup: ["kafka_consumergroup_members", "kafka_consumer_records_consumed_rate"],
  topic: ["kafka_topic_partitions", "kafka_consumer_records_consumed_rate"],
};
const q = new Queries(Object.keys(filters));

const GROUP = ["consumergroup"];
const backlog = q.backlog();
const members = q.fact("kafka_consumergroup_members", GROUP);
const byGroup = list(GROUP);
const groupBacklog = `sum by (${byGroup}) (${backlog.promql})`;
const committers = [...CLIENT, "consumergroup"];
const margin = q.select("kafka_consumergroup_retention_margin_seconds", GROUP_TOPIC);
const NO_SHARE_GROUPS = noneIsGood("no share group reports this.");

export const groups = frame("groups", "consumer groups", "Which group is behind, and why?", filters, [
  backlogGraph(q),
  graph(
    {
      title: "Records consumed",
      description: `Growth of the committed offsets, for the ${TOP} largest backlogs. At 0 with a backlog, the group is stuck.`,
      unit: "recps",
    },
    top(q.consumedRate(), backlog),
  ),
  timeLagGraph(q, 8),
  graph(
    {
      title: "Uncertainty of the time lag",
      description: `How much longer the record may have waited, for the ${TOP} longest time lags. A gap means that there is no bound.`,
      unit: "s",
      width: 8,
    },
    top(
      q.fact("kafka_consumergroup_lag_uncertainty_seconds", GROUP_TOPIC),
      q.fact("kafka_consumergroup_lag_seconds", GROUP_TOPIC),
    ),
  ),
  toleranceGraph(q, 8),
  stallGraph(q),
  rows(
    {
      title: "Time to catch up",
      description: "At the present rates, for the 50 largest backlogs. It is infinite while a group is not gaining.",
      unit: "s",
    },
    derived(
      q.fact("kafka_consumergroup_catch_up_seconds", GROUP_TOPIC),
      (time) => `${time} and topk(50, ${backlog.promql})`,
    ),
    "Time left",
  ),
  rows(
    {
      title: "Retention margin",
      description:
        "The 50 shortest times until retention.ms may delete an unread record. The alert fires under a fifth of it.",
      unit: "s",
      lowestFirst: true,
      whenEmpty: "No margin. It needs a topic with retention.ms, and the right to read its settings.",
    },
    { by: GROUP_TOPIC, promql: `bottomk(50, min by (${list(GROUP_TOPIC)}) (${margin}))` },
    "Margin",
  ),
  graph(
    {
      title: "Records lost",
      description: `Offsets that were deleted unread, for the ${TOP} largest losses. It returns to 0 when the group commits again.`,
      unit: "short",
      whenEmpty: noneIsGood("no record was seen to be deleted unread."),
    },
    top(everAboveZero(q.fact("kafka_consumergroup_lost_records", GROUP_TOPIC))),
  ),
  rows(
    {
      title: "Lag by partition",
      description: `The 50 largest. One partition far ahead of the rest means a hot key or a stuck member. ${NEEDS_PARTITIONS}`,
      unit: "short",
    },
    derived(q.fact("kafka_consumer_lag", [...GROUP_TOPIC, "partition"]), (lag) => `topk(50, ${lag})`),
    "Lag",
  ),
  graph(
    {
      title: "Members",
      description: `For the ${TOP} groups with the largest backlogs. A count that keeps changing means rebalances.`,
      unit: "none",
    },
    top(members, { ...members, peak: `sum by (${byGroup}) (${backlog.peak})` }),
  ),
  rows(
    {
      title: "State",
      description:
        "Up to 50 groups, those with the most members, with their protocol and their coordinator's broker id.",
      unit: "none",
    },
    derived(
      q.fact("kafka_consumergroup_info", [...GROUP, "type", "state", "coordinator"]),
      (info) => `topk(50, ${info} * on (${byGroup}) group_left () ${members.promql})`,
    ),
    "Members",
  ),
  graph(
    {
      title: "Rebalances",
      description: `Those seen in the last ten minutes, for the ${TOP} groups with the most. The alert fires after half an hour at 3 or more.`,
      unit: "none",
      limit: 3,
    },
    top(q.occurrences("kafka_consumergroup_rebalances_total", GROUP, "10m")),
  ),
  rows(
    {
      title: "Idle members",
      description: "Up to 50 groups with members that own no partition. More members will not help those.",
      unit: "none",
      width: 8,
      whenEmpty: noneIsGood("every member owns a partition."),
    },
    aboveZero(q.fact("kafka_consumergroup_idle_members", GROUP)),
    "Members",
  ),
  rows(
    {
      title: "Unassigned partitions",
      description:
        "Up to 50 topics with partitions that no member owns. If that is all of them, the group has left the topic or assigns partitions itself.",
      unit: "none",
      width: 8,
      whenEmpty: noneIsGood("every partition has an owner."),
    },
    aboveZero(q.fact("kafka_consumergroup_unassigned_partitions", GROUP_TOPIC)),
    "Partitions",
  ),
  rows(
    {
      title: "Rewinds",
      description: "Up to 50 groups whose commits moved back within the range. They read those records again.",
      unit: "none",
      width: 8,
      whenEmpty: noneIsGood("no commit moved back."),
    },
    aboveZero(q.occurrences("kafka_consumergroup_rewinds_total", GROUP, "$__range")),
    "Rewinds",
  ),
  rows(
    {
      title: "Groups without members",
      description: "The 50 largest backlogs that nobody is reading.",
      unit: "short",
      width: 8,
      whenEmpty: noneIsGood("every group with a backlog has members."),
    },
    derived(members, (count) => `topk(50, ${groupBacklog} > 0 and ${count} == 0)`),
    "Backlog",
  ),
  graph(
    {
      title: "Commit latency",
      description: `Mean round trip of a commit, for the ${TOP} slowest consumers.`,
      unit: "ms",
      width: 8,
      whenEmpty: NEEDS_CLIENTS,
    },
    top(q.fact("kafka_consumer_commit_latency_avg", committers)),
  ),
  graph(
    {
      title: "Failed commits",
      description: "Records are read again after each of these. They mostly come from rebalances.",
      unit: "ops",
      width: 8,
      whenEmpty: NEEDS_CLIENTS,
    },
    top(q.rate("kafka_consumer_commits_failed_total", committers)),
  ),
  graph(
    {
      title: "Share-group lag",
      description: `Records that a share group has yet to finish with, for the ${TOP} largest. The group variable does not apply.`,
      unit: "short",
      whenEmpty: NO_SHARE_GROUPS,
    },
    top(q.fact("kafka_sharegroup_backlog_records", ["sharegroup", "topic"])),
  ),
  graph(
    {
      title: "Share-group members",
      description: `For the ${TOP} largest share groups. The group variable does not apply.`,
      unit: "none",
      whenEmpty: NO_SHARE_GROUPS,
    },
    top(q.fact("kafka_sharegroup_members", ["sharegroup"])),
  ),
]);
