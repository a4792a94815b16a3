// The three kinds of panel, and the frame that every dashboard has.
import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as table from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

import { Expr, Labels, TARGETS } from "./queries";

const datasource = { type: "prometheus", uid: "${datasource}" };
const TAG = "tidemark";

/** Tests let a panel be empty only if its text for that starts with "None". */
export const noneIsGood = (what: string): string => `None: ${what}`;
export const HOW_TO_REPORT =
  "To get clients' reports, start Tidemark with --clients.listen-address, and set " +
  "plugin.library.paths to tidemark-plugin.so in the application (docs/clients.md).";
export const NEEDS_CLIENTS = `No client reports this. ${HOW_TO_REPORT}`;
export const NEEDS_PARTITIONS = "It needs the per-partition families, which --no-metrics.per-partition switches off.";

interface Look {
  title: string;
  description: string;
  unit: string;
  /** Of 24. */
  width?: number;
  whenEmpty?: string;
  /** Values above this are red. */
  limit?: number;
  /** For a table. */
  lowestFirst?: boolean;
}

export type Panel = timeseries.PanelBuilder | table.PanelBuilder | stat.PanelBuilder;

/** Where a click on a series or a cell with that label leads. */
const DETAILS: Record<string, string> = { consumergroup: "groups", topic: "topics", application: "clients" };

function detailLink(label: string, value: string): dashboard.DashboardLinkBuilder {
  const kept = ["datasource", "job", "instance", "kafka_cluster"].map((name) => `\${${name}:queryparam}`);
  const query = [...kept, "${__url_time_range}", `var-${label}=${value}`].join("&");
  return new dashboard.DashboardLinkBuilder(`This ${label}`).url(`/d/tidemark-${DETAILS[label]}?${query}`);
}

function query(expr: Expr, index: number, suffix = ""): prometheus.DataqueryBuilder {
  const legend = [...expr.by.map((label) => `{{${label}}}`), "{{kafka_cluster}}"].join(" · ");
  return new prometheus.DataqueryBuilder()
    .datasource(datasource)
    .refId(String.fromCharCode("A".charCodeAt(0) + index))
    .expr(expr.promql)
    .legendFormat(legend + suffix);
}

function dress<Kind extends Panel>(panel: Kind, look: Look): Kind {
  const steps: dashboard.Threshold[] = [{ color: "green", value: null }];
  if (look.limit !== undefined) steps.push({ color: "red", value: look.limit });
  panel
    .datasource(datasource)
    .title(look.title)
    .description(look.description)
    .unit(look.unit)
    .span(look.width ?? 12)
    .noValue(look.whenEmpty ?? "No data. The overview shows whether collection works.")
    .thresholds(new dashboard.ThresholdsConfigBuilder().mode(dashboard.ThresholdsMode.Absolute).steps(steps));
  return panel;
}

/** A line for each series, and a dashed one for each of `alertLevel`. */
export function graph(look: Look, expr: Expr, alertLevel?: Expr): Panel {
  const panel = dress(new timeseries.PanelBuilder(), look)
    .height(9)
    .min(0)
    .withTarget(query(expr, 0).range())
    .dataLinks(
      expr.by
        .filter((label) => label in DETAILS)
        .map((label) => detailLink(label, `\${__field.labels.${label}:percentencode}`)),
    )
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    )
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.Table)
        .placement(common.LegendPlacement.Bottom)
        .calcs(["lastNotNull", "max"]),
    );
  if (look.limit !== undefined) {
    panel
      .axisSoftMax(1.2 * look.limit)
      .thresholdsStyle(new common.GraphThresholdsStyleConfigBuilder().mode(common.GraphThresholdsStyleMode.Dashed));
  }
  if (alertLevel !== undefined) {
    panel.withTarget(query(alertLevel, 1, " (alert level)").range()).overrideByQuery("B", [
      { id: "custom.lineStyle", value: { fill: "dash", dash: [10, 10] } },
      { id: "color", value: { mode: "fixed", fixedColor: "red" } },
    ]);
  }
  return panel;
}

/** The present value of each series. */
export function rows(look: Look, expr: Expr, valueName: string): Panel {
  const panel = dress(new table.PanelBuilder(), look)
    .height(9)
    .withTarget(query(expr, 0).instant().format(prometheus.PromQueryFormat.Table))
    .withTransformation({
      id: "organize",
      options: { excludeByName: { Time: true }, renameByName: { Value: valueName } },
    })
    .sortBy([new common.TableSortByFieldStateBuilder().displayName(valueName).desc(!look.lowestFirst)])
    // Or the labels' columns would take the value's unit, and its text for an empty table.
    .overrideByFieldType("string", [
      { id: "unit", value: "string" },
      { id: "noValue", value: "–" },
    ]);
  for (const label of expr.by.filter((name) => name in DETAILS)) {
    panel.overrideByName(label, [{ id: "links", value: [detailLink(label, "${__value.raw:percentencode}").build()] }]);
  }
  return panel;
}

/** A count of things that are wrong: green at 0, red above, and grey when it cannot be told. */
export function trouble(title: string, description: string, promql: string, width = 4): Panel {
  const unknown: dashboard.ValueMapping = {
    type: dashboard.MappingType.SpecialValue,
    options: { match: dashboard.SpecialValueMatch.Null, result: { text: "Unknown", color: "gray" } },
  };
  return dress(new stat.PanelBuilder(), { title, description, unit: "none", width, limit: 1, whenEmpty: "Unknown" })
    .height(4)
    .mappings([unknown])
    .colorMode(common.BigValueColorMode.Background)
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .withTarget(query({ promql, by: [] }, 0).instant());
}

function variable(label: string, series: string): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder(label)
    .datasource(datasource)
    .query(`label_values(${series}, ${label})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc)
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });
}

/** `filters` gives, for each of the dashboard's own variables, the families whose label it offers. */
export function frame(
  id: string,
  title: string,
  description: string,
  filters: Record<string, Labels>,
  panels: Panel[],
): dashboard.Dashboard {
  const among = (families: Labels, more = ""): string => `{__name__=~"${families.join("|")}", ${TARGETS}${more}}`;
  const board = new dashboard.DashboardBuilder(`Kafka: ${title}`)
    .uid(`tidemark-${id}`)
    .description(description)
    .tags([TAG])
    .refresh("1m")
    .time({ from: "now-1h", to: "now" })
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link(
      new dashboard.DashboardLinkBuilder("Tidemark")
        .type("dashboards" as dashboard.DashboardLinkType)
        .tags([TAG])
        .includeVars(true)
        .keepTime(true),
    )
    .withVariable(new dashboard.DatasourceVariableBuilder("datasource").type("prometheus"))
    .withVariable(variable("job", "tidemark_build_info"))
    .withVariable(variable("instance", 'tidemark_build_info{job=~"$job"}'))
    .withVariable(variable("kafka_cluster", among(["tidemark_kafka_up", "kafka_client_instances"])));
  for (const [label, families] of Object.entries(filters)) {
    board.withVariable(variable(label, among(families, ', kafka_cluster=~"$kafka_cluster"')));
  }
  panels.forEach((panel, index) => board.withPanel(panel.id(index + 1)));
  return board.build();
}
