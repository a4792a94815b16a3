// PromQL that follows the dashboards' variables.

/** What tells one series of a panel from the next. A cluster always does. */
export type Labels = readonly string[];

export const GROUP_TOPIC: Labels = ["consumergroup", "topic"];
export const CLIENT: Labels = ["application", "client_id"];
export const CLIENT_TOPIC: Labels = [...CLIENT, "topic"];

export const TOP = 10;
export const TARGETS = 'job=~"$job", instance=~"$instance"';

export interface Expr {
  readonly promql: string;
  readonly by: Labels;
  /** The same series over the dashboard's whole range: a gauge's highest value, or a counter's increase. */
  readonly peak?: string;
}

export function list(by: Labels): string {
  return ["kafka_cluster", ...by].join(", ");
}

/** Builds queries for a dashboard that has a variable for each of `filters`, named after its label. */
export class Queries {
  constructor(private readonly filters: Labels) {}

  /** A variable is applied only to a family that has its label, which `has` lists. */
  select(family: string, has: Labels): string {
    const chosen = this.filters.filter((label) => has.includes(label)).map((label) => `, ${label}=~"$${label}"`);
    return `${family}{${TARGETS}, kafka_cluster=~"$kafka_cluster"${chosen.join("")}}`;
  }

  /** A fact about the cluster, which every replica of the exporter repeats; or the worst of several means. */
  fact(family: string, by: Labels): Expr {
    return this.gauge("max", family, by);
  }

  /** A fact about clients, each of which reports to one exporter only. */
  reported(family: string, by: Labels): Expr {
    return this.gauge("sum", family, by);
  }

  rate(counter: string, by: Labels): Expr {
    const series = this.select(counter, by);
    return {
      by,
      promql: `sum by (${list(by)}) (rate(${series}[$__rate_interval]))`,
      peak: `sum by (${list(by)}) (increase(${series}[$__range] @ end()))`,
    };
  }

  /** How often something happened in the cluster within `window`. Each replica counts it from its own start. */
  occurrences(counter: string, by: Labels, window: string): Expr {
    const most = (range: string): string => `max by (${list(by)}) (increase(${this.select(counter, by)}${range}))`;
    return { by, promql: `round(${most(`[${window}]`)})`, peak: most("[$__range] @ end()") };
  }

  /** The cluster's own figure, or else the sum of what sidecars report for their partitions. */
  backlog(): Expr {
    const partitions = `max by (${list([...GROUP_TOPIC, "partition"])})`;
    const fromClients = this.select("kafka_consumer_lag", GROUP_TOPIC).replace("}", ', source="client"}');
    const own = this.fact("kafka_consumergroup_backlog_records", GROUP_TOPIC);
    const sum = `sum by (${list(GROUP_TOPIC)})`;
    return {
      by: GROUP_TOPIC,
      promql: `(${own.promql} or ${sum} (${partitions} (${fromClients})))`,
      peak: `${own.peak} or ${sum} (${partitions} (max_over_time(${fromClients}[$__range] @ end())))`,
    };
  }

  /** The cluster's own figure, or else the sum of the sidecars'. */
  consumedRate(): Expr {
    const family = "kafka_consumer_records_consumed_rate";
    const own = this.fact(family, GROUP_TOPIC);
    const sum = this.reported(family, GROUP_TOPIC);
    const from = (source: string, promql = ""): string => promql.replace("}", `, source="${source}"}`);
    return {
      by: GROUP_TOPIC,
      promql: `(${from("", own.promql)} or ${from("client", sum.promql)})`,
      peak: `${from("", own.peak)} or ${from("client", sum.peak)}`,
    };
  }

  /** Failed records as a share of sent plus failed, and 0 for an idle producer. */
  errorRatio(): Expr {
    const failed = this.reported("kafka_producer_record_error_rate", CLIENT_TOPIC);
    const sentWhereFailuresCount = ["send", "error"]
      .map((kind) => this.select(`kafka_producer_record_${kind}_rate`, CLIENT_TOPIC))
      .join(" and ");
    const sent = `(sum by (${list(CLIENT_TOPIC)}) (${sentWhereFailuresCount}) or 0 * ${failed.promql})`;
    return { ...failed, promql: `(${failed.promql} / (${failed.promql} + ${sent} > 0) or 0 * ${failed.promql})` };
  }

  private gauge(aggregate: string, family: string, by: Labels): Expr {
    const series = this.select(family, by);
    return {
      by,
      promql: `${aggregate} by (${list(by)}) (${series})`,
      peak: `${aggregate} by (${list(by)}) (max_over_time(${series}[$__range] @ end()))`,
    };
  }
}

/** Keeps the series that rank highest over the whole range. A plain topk would choose anew at each step. */
export function top(expr: Expr, rankedBy: Expr = expr): Expr {
  const ranking = rankedBy.peak ?? rankedBy.promql;
  return { by: expr.by, promql: `${expr.promql} and on (${list(expr.by)}) topk(${TOP}, ${ranking})` };
}

/** The 50 largest that are above 0, for a table that is empty when all is well. */
export function aboveZero(expr: Expr): Expr {
  return derived(expr, (value) => `topk(50, ${value} > 0)`);
}

/** Makes `top` pass over the series that were 0 throughout the range. */
export function everAboveZero(expr: Expr): Expr {
  return { ...expr, peak: `${expr.peak} > 0` };
}

export function derived(from: Expr, promql: (inner: string) => string, by: Labels = from.by): Expr {
  return { by, promql: promql(from.promql) };
}
