import { shareOfBaseline, throughputGraph } from "./alerting";
import { frame, graph, NEEDS_PARTITIONS, noneIsGood, rows } from "./panels";
import { aboveZero, derived, everAboveZero, list, Queries, top, TOP } from "./queries";

const filters = { topic: ["kafka_topic_partitions"] };
const q = new Queries(Object.keys(filters));

const TOPIC = ["topic"];
const PARTITION = ["topic", "partition"];
const largest = (promql: string): string => `topk(50, ${promql})`;
const ends = q.select("kafka_topic_partition_current_offset", PARTITION);
const outOfSync = derived(
  q.fact("kafka_topic_partition_replicas", PARTITION),
  (replicas) => `${replicas} - ${q.fact("kafka_topic_partition_in_sync_replica", PARTITION).promql} > 0`,
);

export const topics = frame("topics", "topics", "Traffic, size and replication of each topic.", filters, [
  throughputGraph(q),
  rows(
    {
      title: "Furthest below their baseline",
      description: "The 50 lowest rates, as a share of the usual. The alert fires under 50%.",
      unit: "percentunit",
      whenEmpty: "No baseline yet. Load the rules in alerts/, which need 45 minutes to learn one.",
      lowestFirst: true,
    },
    derived(shareOfBaseline(q), (share) => `bottomk(50, ${share})`),
    "Share of baseline",
  ),
  graph(
    { title: "Size", description: `Bytes of one copy, for the ${TOP} largest topics.`, unit: "bytes" },
    top(q.fact("kafka_topic_size_bytes", TOPIC)),
  ),
  graph(
    { title: "Disk used", description: `Bytes of all replicas, for the ${TOP} largest topics.`, unit: "bytes" },
    top(q.fact("kafka_topic_disk_bytes", TOPIC)),
  ),
  rows(
    {
      title: "Partitions",
      description: "The 50 topics with the most. A group can use no more members than this.",
      unit: "none",
      width: 6,
    },
    derived(q.fact("kafka_topic_partitions", TOPIC), largest),
    "Partitions",
  ),
  rows(
    {
      title: "Busiest partitions",
      description: `Records written per second, for the 50 busiest. One far ahead of its siblings has a hot key. ${NEEDS_PARTITIONS}`,
      unit: "recps",
      width: 6,
    },
    { by: PARTITION, promql: largest(`max by (${list(PARTITION)}) (rate(${ends}[$__rate_interval]))`) },
    "Records in",
  ),
  rows(
    {
      title: "Replicas out of sync",
      description: `Up to 50 partitions that have any. ${NEEDS_PARTITIONS}`,
      unit: "none",
      width: 6,
      whenEmpty: noneIsGood("every replica is in sync, or the per-partition families are off."),
    },
    derived(outOfSync, largest),
    "Replicas",
  ),
  rows(
    {
      title: "Retention",
      description: "The 50 shortest. A consumer that is further behind than this loses records.",
      unit: "s",
      width: 6,
      lowestFirst: true,
    },
    derived(q.fact("kafka_topic_retention_seconds", TOPIC), (retention) => `bottomk(50, ${retention})`),
    "Retention",
  ),
  rows(
    {
      title: "Under-replicated partitions",
      description: "Up to 50 topics with partitions that have a replica out of sync.",
      unit: "none",
      width: 6,
      whenEmpty: noneIsGood("every replica is in sync."),
    },
    aboveZero(q.fact("kafka_topic_under_replicated_partitions", TOPIC)),
    "Partitions",
  ),
  rows(
    {
      title: "Offline partitions",
      description: "Up to 50 topics with partitions that have no leader, and so can be neither written nor read.",
      unit: "none",
      width: 6,
      whenEmpty: noneIsGood("every partition has a leader."),
    },
    aboveZero(q.fact("kafka_topic_offline_partitions", TOPIC)),
    "Partitions",
  ),
  rows(
    {
      title: "Partitions under minimum ISR",
      description: "Up to 50 topics with partitions that refuse writes with acks=all. Offline ones count too.",
      unit: "none",
      width: 6,
      whenEmpty: noneIsGood("no partition is known to have too few replicas in sync."),
    },
    aboveZero(q.fact("kafka_topic_under_min_isr_partitions", TOPIC)),
    "Partitions",
  ),
  graph(
    {
      title: "Open transactions",
      description: `Offsets that read_committed consumers cannot have yet, for the ${TOP} topics with the most. A steady rise is a hung transaction.`,
      unit: "short",
      width: 6,
      whenEmpty: noneIsGood("no transaction was seen open."),
    },
    top(everAboveZero(q.fact("kafka_topic_open_transaction_records", TOPIC))),
  ),
]);
