// What the probe's records meet on each broker.
import { graph, Panel } from "./panels";
import { Expr, list, Queries, top, TOP } from "./queries";

const BROKER = ["broker"];
const NEEDS_PROBE = "The probe is off, or cannot run. It needs probe.enabled and its topic (docs/probe.md).";

/** `over` makes the query for a range. Each replica has records of its own, so it is a ratio of sums. */
function perBroker(over: (range: string) => string): Expr {
  return { by: BROKER, promql: `(${over("[$__rate_interval]")})`, peak: over("[$__range] @ end()") };
}

export function probeGraphs(q: Queries): Panel[] {
  const records = (results: string, range: string): string => {
    const series = q.select("kafka_probe_records_total", BROKER).replace("}", `, result=~"${results}"}`);
    return `sum by (${list(BROKER)}) (rate(${series}${range}))`;
  };
  const buckets = q.select("kafka_probe_round_trip_seconds_bucket", BROKER);
  return [
    graph(
      {
        title: "Probe failures",
        description: `The share of the probe's records that failed or were lost, for the ${TOP} worst brokers. The alert fires above 1%.`,
        unit: "percentunit",
        limit: 0.01,
        whenEmpty: NEEDS_PROBE,
      },
      top(perBroker((range) => `${records("failed|lost", range)} / (${records("delivered|failed|lost", range)} > 0)`)),
    ),
    graph(
      {
        title: "Probe round trip",
        description: `The 99th percentile from writing a record to reading it back, for the ${TOP} slowest brokers. It reads no higher than 10 s.`,
        unit: "s",
        whenEmpty: NEEDS_PROBE,
      },
      top(
        perBroker(
          (range) => `histogram_quantile(0.99, sum by (${list([...BROKER, "le"])}) (rate(${buckets}${range}))) >= 0`,
        ),
      ),
    ),
  ];
}
