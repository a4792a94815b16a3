// Writes each dashboard's JSON into the directory that the first argument names.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { checkSums } from "./check-sums";
import { clients } from "./clients";
import { groups } from "./groups";
import { overview } from "./overview";
import { topics } from "./topics";

// The SDK writes these defaults for every variable and table, and Grafana's schema has no place for them there.
const STRAY_KEYS = ["auto", "auto_min", "auto_count", "footer"];
const withoutStrays = (key: string, value: unknown): unknown => (STRAY_KEYS.includes(key) ? undefined : value);

for (const [name, dashboard] of Object.entries({ overview, groups, topics, clients })) {
  checkSums(dashboard);
  writeFileSync(join(process.argv[2], `${name}.json`), JSON.stringify(dashboard, withoutStrays, 2) + "\n");
}
