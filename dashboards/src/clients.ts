import { errorRatioGraph } from "./alerting";
import { frame, graph, HOW_TO_REPORT, NEEDS_CLIENTS, noneIsGood, rows } from "./panels";
import { CLIENT, CLIENT_TOPIC, derived, Queries, TARGETS, top, TOP } from "./queries";

const filters = {
  application: ["kafka_client_instances"],
  topic: ["kafka_producer_record_send_rate", "kafka_consumer_records_consumed_total"],
};
const q = new Queries(Object.keys(filters));

const fromClients = { whenEmpty: NEEDS_CLIENTS, width: 8 };

export const clients = frame("clients", "producers and clients", "What the applications themselves report.", filters, [
  graph(
    {
      title: "Records delivered",
      description: `For the ${TOP} busiest producers and topics.`,
      unit: "recps",
      ...fromClients,
    },
    top(q.reported("kafka_producer_record_send_rate", CLIENT_TOPIC)),
  ),
  errorRatioGraph(q, 8),
  graph(
    {
      title: "Failures by cause",
      description: "Records that finally failed. A cause that starts with an underscore arose in the client.",
      unit: "recps",
      width: 8,
      whenEmpty: noneIsGood(`no failure was reported. ${HOW_TO_REPORT}`),
    },
    top(q.rate("kafka_producer_errors_total", [...CLIENT, "error"])),
  ),
  graph(
    {
      title: "Produce latency",
      description: `Mean round trip of a Produce request, for the ${TOP} slowest producers.`,
      unit: "ms",
      ...fromClients,
    },
    top(q.fact("kafka_producer_request_latency_avg", CLIENT)),
  ),
  graph(
    {
      title: "Queued records",
      description: "Records that await a result. In an outage this grows for minutes before anything fails.",
      unit: "short",
      ...fromClients,
    },
    top(q.reported("kafka_producer_queued_records", CLIENT)),
  ),
  graph(
    {
      title: "Records read",
      description: `Records handed to the application, committed or not, for the ${TOP} busiest consumers.`,
      unit: "recps",
      ...fromClients,
    },
    top(q.rate("kafka_consumer_records_consumed_total", CLIENT_TOPIC)),
  ),
  rows(
    {
      title: "Reporting clients",
      description: "Instances that report now. Statistics alone give no failures and no commit latency.",
      unit: "none",
      ...fromClients,
      width: 16,
    },
    derived(q.reported("kafka_client_instances", [...CLIENT, "type", "source"]), (count) => `topk(200, ${count})`),
    "Instances",
  ),
  rows(
    {
      title: "Refused reports",
      description: "Within the range. The exporter's log says why.",
      unit: "short",
      width: 8,
      whenEmpty: noneIsGood("no report was refused."),
    },
    {
      by: ["result"],
      promql: `round(sum by (result) (increase(tidemark_client_reports_total{${TARGETS}, result!="accepted"}[$__range]))) > 0`,
    },
    "Reports",
  ),
]);
