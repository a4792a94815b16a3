// Where the cluster differs from what the configuration declares.
import { noneIsGood, Panel, rows } from "./panels";
import { aboveZero, Queries } from "./queries";

export function declaredStateTables(q: Queries): Panel[] {
  return [
    rows(
      {
        title: "Topics that differ",
        description: 'Up to 50 settings that are not as [[topics]] declares. "exists" means that the topic is missing.',
        unit: "none",
        width: 8,
        whenEmpty: noneIsGood("no declared topic is known to differ."),
      },
      aboveZero(q.fact("kafka_topic_drift", ["topic", "setting"])),
      "Differs",
    ),
    rows(
      {
        title: "Rights not granted",
        description: "Up to 50 rights of [[acls]] that no ACL allows, or that one denies.",
        unit: "none",
        width: 10,
        whenEmpty: noneIsGood("no declared right is known to be lacking."),
      },
      aboveZero(q.fact("kafka_acl_drift", ["principal", "operation", "resource_type", "pattern_type", "resource"])),
      "Lacking",
    ),
    rows(
      {
        title: "Missing groups",
        description: "Up to 50 groups that [[groups]] names and the cluster does not have. They have no lag to show.",
        unit: "none",
        width: 6,
        whenEmpty: noneIsGood("no declared group is known to be missing."),
      },
      aboveZero(q.fact("kafka_consumergroup_missing", ["consumergroup"])),
      "Missing",
    ),
  ];
}
