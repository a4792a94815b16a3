// Checks the JSON files in the directory that the first argument names against Grafana's own schema. That is
// published as TypeScript types, so each file becomes a typed constant for the compiler to judge.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as ts from "typescript";

const PRELUDE = `
import type { Dashboard, GraphFieldConfig } from "@grafana/schema";
import type { Options as stat } from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type { Options as table } from "@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen";
import type { Options as timeseries } from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";
// JSON has an enum's values, not its members.
type Json<T> = T extends string ? \`\${T}\` : T extends object ? { [Key in keyof T]: Json<T[Key]> } : T;
`;

interface Panel {
  type: string;
  options: unknown;
  fieldConfig: { defaults: { custom?: unknown } };
}

function asTypedConstants(json: string): string {
  const typed = (value: unknown, type: string): string => `(${JSON.stringify(value)}) satisfies Json<${type}>;`;
  const dashboard = JSON.parse(json) as { panels: Panel[] };
  // The dashboard's own type leaves open what each kind of panel takes.
  const panels = dashboard.panels.flatMap((panel) => [
    typed(panel.options, panel.type),
    panel.type === "timeseries" ? typed(panel.fieldConfig.defaults.custom ?? {}, "GraphFieldConfig") : "",
  ]);
  return [PRELUDE, typed(dashboard, "Dashboard"), ...panels].join("\n");
}

function problems(directory: string, json: string): string[] {
  // Where imports find the schema.
  const path = join(directory, "src", "dashboard-under-check.ts");
  const options = { strict: true, noEmit: true, skipLibCheck: true, module: ts.ModuleKind.Node16, types: [] };
  const host = ts.createCompilerHost(options);
  const readFile = host.readFile;
  host.readFile = (name) => (name === path ? asTypedConstants(json) : readFile(name));
  return ts
    .getPreEmitDiagnostics(ts.createProgram([path], options, host))
    .map((problem) => ts.flattenDiagnosticMessageText(problem.messageText, "\n").slice(0, 200));
}

const directory = process.argv[2];
for (const name of readdirSync(directory).filter((file) => file.endsWith(".json"))) {
  const json = readFileSync(join(directory, name), "utf8");
  const found = problems(directory, json);
  // A schema that had failed to load would accept anything.
  if (problems(directory, json.replace('"gridPos"', '"gridPosition"')).length === 0) found.push("a wrong key passed");
  console.log(`${name}: ${found.join("\n") || "valid"}`);
  if (found.length > 0) process.exitCode = 1;
}
