// The exporter's health where shards split a cluster, as in alerts/blindness.rules.yml but without needing the rules.
import { Expr, Labels, list, Queries } from "./queries";

const TARGET = list(["job", "instance"]);
// Of every target: with one instance chosen, the others would seem to be missing.
const INFO = 'tidemark_shard_info{kafka_cluster=~"$kafka_cluster"}';
const UP = 'tidemark_kafka_up{kafka_cluster=~"$kafka_cluster", tidemark_role!="sidecar"} == 1';

/** The best replica counts, and the worst shard. */
export function health(q: Queries, family: string, by: Labels): Expr {
  const series = q.select(family, by);
  const labelled = `${series} * on (${TARGET}) group_left (shard, shards) topk by (${TARGET}) (1, ${INFO})`;
  const worst = `min by (${list([...by, "shards"])}) (max by (${list([...by, "shard", "shards"])}) (${labelled}))`;
  return { by, promql: `max by (${list(by)}) (${series} unless on (${TARGET}) ${INFO} or ${worst})` };
}

/** The number of clusters that some shards reach, but not a full set. */
export function clustersLackingAShard(q: Queries): string {
  const bySet = `by (${list(["shards"])})`;
  const count = `count ${bySet} (group by (${list(["shard", "shards"])}) (${INFO} and on (${TARGET}) ${UP}))`;
  const full = `count_values ${bySet} ("found", ${count}) and label_replace(${count}, "found", "\${1}", "shards", "(.*)")`;
  const covered = `${full} or ${UP} unless on (${TARGET}) ${INFO}`;
  const chosen = q.fact("tidemark_kafka_up", []).promql;
  return `count(${chosen} and on (kafka_cluster) ${count} unless on (kafka_cluster) (${covered})) or 0 * count(${chosen})`;
}
