// Panels must work with metrics.per_partition off, unless they are about single partitions and say so.
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { NEEDS_PARTITIONS } from "./panels";

const PER_PARTITION =
  /\b(?:kafka_topic_partition_\w+|kafka_(?:consumer|consumergroup|sharegroup)_lag|kafka_consumer_lag_seconds|kafka_consumergroup_(?:current_offset|partition_owner))\b(?!\{[^}]*source="client")/;

export function checkSums(board: dashboard.Dashboard): void {
  for (const panel of (board.panels ?? []) as dashboard.Panel[]) {
    const targets = (panel.targets ?? []) as { expr?: string; legendFormat?: string }[];
    const family = targets.map((target) => PER_PARTITION.exec(target.expr ?? "")?.[0]).find(Boolean);
    if (family === undefined) continue;
    if (!targets.every((target) => target.legendFormat?.includes("{{partition}}"))) {
      throw new Error(`"${panel.title}" shows no single partitions, so it must read a sum instead of ${family}`);
    }
    if (!panel.description?.includes(NEEDS_PARTITIONS)) {
      throw new Error(`"${panel.title}" reads ${family}, so its description must have NEEDS_PARTITIONS`);
    }
  }
  for (const variable of board.templating.list ?? []) {
    const family = PER_PARTITION.exec(JSON.stringify(variable.query ?? ""))?.[0];
    if (family !== undefined) throw new Error(`the variable ${variable.name} must not depend on ${family}`);
  }
}
