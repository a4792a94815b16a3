// The graphs behind the main alerts, with their thresholds. The overview and the detail dashboards share them.
import { graph, NEEDS_CLIENTS, Panel } from "./panels";
import { derived, Expr, GROUP_TOPIC, list, Queries, top, TOP } from "./queries";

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

export function timeLagGraph(q: Queries, width?: number): Panel {
  return graph(
    {
      title: "Time lag",
      description: `How long the oldest uncommitted record has waited at least, for the ${TOP} longest. It saws up to the commit interval.`,
      unit: "s",
      width,
    },
    top(q.fact("kafka_consumergroup_lag_seconds", GROUP_TOPIC)),
  );
}

export function toleranceGraph(q: Queries, width?: number): Panel {
  const floor = q.fact("kafka_consumergroup_lag_floor_seconds", GROUP_TOPIC);
  const tolerance = q.fact("kafka_consumergroup_lag_limit_seconds", ["consumergroup"]);
  const onGroup = `on (${list(tolerance.by)})`;
  const nearest = top(floor, { ...floor, peak: `${floor.peak} / ${onGroup} group_left () ${tolerance.peak}` });
  return graph(
    {
      title: "Delay against tolerance",
      description: `The time lag without the commit sawtooth, for the ${TOP} that came nearest to their max_lag_time or went furthest past it.`,
      unit: "s",
      whenEmpty:
        "No floor yet. It needs a group with max_lag_time, and ten minutes; on a large cluster, up to an hour.",
      width,
    },
    nearest,
    derived(nearest, (shown) => `${tolerance.promql} and ${onGroup} (${shown})`, tolerance.by),
  );
}

export function stallGraph(q: Queries, width?: number): Panel {
  return graph(
    {
      title: "Stalled",
      description: `How long a partition has had a backlog and an unmoved commit, for the ${TOP} longest. The alert's limit is the line at three minutes, or a longer max_lag_time.`,
      unit: "s",
      limit: 180,
      width,
    },
    top(q.fact("kafka_consumergroup_stalled_seconds", GROUP_TOPIC)),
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
