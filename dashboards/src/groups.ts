import { backlogGraph } from "./alerting";
import { frame, graph, NEEDS_CLIENTS, noneIsGood, rows } from "./panels";
import { CLIENT, derived, GROUP_TOPIC, list, Queries, top, TOP } from "./queries";

const filters = {
  consumergroup: ["kafka_consumergroup_members", "kafka_consumer_records_consumed_rate"],
  topic: ["kafka_topic_partitions", "kafka_consumer_records_consumed_rate"],
};
const q = new Queries(Object.keys(filters));

const backlog = q.backlog();
const members = q.fact("kafka_consumergroup_members", ["consumergroup"]);
const byGroup = list(["consumergroup"]);
const groupBacklog = `sum by (${byGroup}) (${backlog.promql})`;
const committers = [...CLIENT, "consumergroup"];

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
  rows(
    {
      title: "Lag by partition",
      description: "The 50 largest. One partition far ahead of the rest means a hot key or a stuck member.",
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
]);
