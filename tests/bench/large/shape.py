"""The fixture's topics, groups and commits, which the real brokers and the replaying one share."""

from dataclasses import dataclass

BROKERS = 3
PARTITIONS_PER_TOPIC = 10
TOPICS_PER_GROUP = 3
RECORDS_PER_PARTITION = 20
RECORD_SPACING_MS = 180_000


def topic_name(topic: int) -> str:
    return f"topic-{topic:05}"


def group_name(group: int) -> str:
    return f"group-{group:05}"


def number_in(name: str) -> int:
    return int(name.rpartition("-")[2])


def record_timestamp(offset: int, made_at_ms: int) -> int:
    return made_at_ms - (RECORDS_PER_PARTITION - offset) * RECORD_SPACING_MS


def committed_offset(group: int, partition: int) -> int:
    """Always behind the end, and by different amounts for the groups that share a partition."""
    return RECORDS_PER_PARTITION - 1 - (group + partition) % 13


@dataclass(frozen=True)
class Shape:
    scale: float

    @property
    def topics(self) -> int:
        return max(TOPICS_PER_GROUP, round(1500 * self.scale))

    @property
    def groups(self) -> int:
        return max(1, round(2000 * self.scale))

    @property
    def partitions(self) -> int:
        return self.topics * PARTITIONS_PER_TOPIC

    @property
    def pairs(self) -> int:
        return self.groups * TOPICS_PER_GROUP * PARTITIONS_PER_TOPIC

    def topics_of(self, group: int) -> list[int]:
        return [(group * TOPICS_PER_GROUP + step) % self.topics for step in range(TOPICS_PER_GROUP)]

    def live_groups(self) -> list[int]:
        """One group in forty, chosen so that they share their topics."""
        return sorted(range(self.groups), key=self.topics_of)[: max(1, self.groups // 40)]

    def busy_topics(self) -> list[int]:
        return sorted({topic for group in self.live_groups() for topic in self.topics_of(group)})

    def __str__(self) -> str:
        return f"{self.topics:,} topics, {self.partitions:,} partitions, {self.groups:,} groups, {self.pairs:,} pairs"
