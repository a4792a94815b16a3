// The graph behind each of the three alerts, with its threshold. The overview and the detail dashboards share them.
import { graph, NEEDS_CLIENTS, Panel } from "./panels";
import { derived, Expr, list, Queries, top, TOP } from "./queries";

export function backlogGraph(q: Queries, width?: number): Panel {
  const backlog = top(q.backlog());
  const declared = q.fact("kafka_consumergroup_lag_limit", ["consumergroup"]).promql;
  const byGroup = list(["consumergroup"]);
  return graph(
    {
      title: "Backlog",
      description: `Unread records, for the ${TOP} largest. The alert's limit is the line at 1,000, or the group's own max_lag.`,
      unit: "short",
      limit: 1000,
      width,
    },
    backlog,
    derived(
      backlog,
      (shown) => `(${declared} or 1000 * group by (${byGroup}) (${shown})) and on (${byGroup}) (${shown})`,
      ["consumergroup"],
    ),
  );
}

export function errorRatioGraph(q: Queries, width?: number): Panel {
  return graph(
    {
      title: "Failed records",
      description: `Failed records as a share of sent plus failed, for the ${TOP} producers that failed most. The alert fires above 1%.`,
      unit: "percentunit",
      limit: 0.01,
      whenEmpty: NEEDS_CLIENTS,
      width,
    },
    top(q.errorRatio()),
  );
}

const BASELINE = "topic:kafka_topic_messages_in_per_sec:baseline";

export function throughputGraph(q: Queries, width?: number): Panel {
  const rate = top(q.fact("kafka_topic_messages_in_per_sec", ["topic"]));
  return graph(
    {
      title: "Records in",
      description: `Records written per second, for the ${TOP} busiest topics. The alert's level is half the baseline, which the rules learn in 45 minutes.`,
      unit: "recps",
      width,
    },
    rate,
    derived(rate, (shown) => `0.5 * (${BASELINE} >= 1) and on (${list(["topic"])}) (${shown})`),
  );
}

/** Each topic's rate as a share of its baseline. */
export function shareOfBaseline(q: Queries): Expr {
  return derived(q.fact("kafka_topic_messages_in_per_sec", ["topic"]), (rate) => `${rate} / (${BASELINE} >= 1)`);
}
