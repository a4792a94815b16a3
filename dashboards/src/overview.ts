import { backlogGraph, errorRatioGraph, stallGraph, throughputGraph, timeLagGraph, toleranceGraph } from "./alerting";
import { declaredStateTables } from "./declared";
import { frame, noneIsGood, rows, trouble } from "./panels";
import { probeGraphs } from "./probe";
import { Expr, GROUP_TOPIC, list, Queries, TARGETS } from "./queries";
import { clustersLackingAShard, health } from "./shards";

const q = new Queries([]);

// An alert has no job or instance. Those of clusters that only other exporters watch are left out.
const alerts =
  'ALERTS{alertname=~"Kafka.*|Tidemark.*", alertstate="firing", kafka_cluster=~"$kafka_cluster"} unless on (kafka_cluster) ' +
  `(tidemark_kafka_up unless on (kafka_cluster) tidemark_kafka_up{${TARGETS}})`;
const alertLabels = [
  "alertname",
  "severity",
  ...GROUP_TOPIC,
  "application",
  "collector",
  "broker",
  "setting",
  "principal",
];

const zeros = (expr: Expr): string => `sum(${expr.promql} == bool 0)`;
const collectors = health(q, "tidemark_collector_success", ["collector"]);
const partitions = (family: string): string => `sum(${q.fact(family, ["topic"]).promql})`;
const errors = q.rate("tidemark_kafka_errors_total", ["api", "error"]);

export const overview = frame("overview", "overview", "Is anything wrong, and where?", {}, [
  trouble(
    "Alerts firing",
    "Tidemark's alerts. It reads 0 if the rules are not loaded.",
    `count(${alerts}) or 0 * count(tidemark_build_info{${TARGETS}})`,
    3,
  ),
  trouble(
    "Clusters unreachable",
    "Clusters from which no exporter gets metadata.",
    zeros(q.fact("tidemark_kafka_up", [])),
    3,
  ),
  trouble(
    "Clusters lacking a shard",
    "Clusters with a shard that is gone or does not reach Kafka. Every panel then lacks its groups and topics.",
    clustersLackingAShard(q),
  ),
  trouble(
    "Brokers down",
    "Brokers that answer no exporter, or not every shard.",
    zeros(health(q, "tidemark_broker_up", ["broker"])),
    3,
  ),
  trouble(
    "Collectors failing",
    "Kinds of metric that no exporter, or not every shard, can collect in full.",
    zeros(collectors),
    3,
  ),
  trouble(
    "Partitions without a leader",
    "Nothing can be written to these or read from them.",
    partitions("kafka_topic_offline_partitions"),
  ),
  trouble(
    "Under-replicated partitions",
    "Partitions with a replica that is out of sync.",
    partitions("kafka_topic_under_replicated_partitions"),
  ),
  rows(
    {
      title: "Firing alerts",
      description: "What is wrong, and where. A name leads to its dashboard.",
      unit: "none",
      width: 16,
      whenEmpty: noneIsGood("no alert is firing."),
    },
    { by: alertLabels, promql: `count by (${list(alertLabels)}) (${alerts})` },
    "Alerts",
  ),
  rows(
    {
      title: "Errors in collection",
      description: "What the exporters' own requests met within the range. Their logs give the cure.",
      unit: "short",
      width: 8,
      whenEmpty: noneIsGood("every request succeeded."),
    },
    { by: errors.by, promql: `round(${errors.peak}) > 0` },
    "Errors",
  ),
  backlogGraph(q, 8),
  errorRatioGraph(q, 8),
  throughputGraph(q, 8),
  timeLagGraph(q, 8),
  toleranceGraph(q, 8),
  stallGraph(q, 8),
  ...probeGraphs(q),
  ...declaredStateTables(q),
]);
