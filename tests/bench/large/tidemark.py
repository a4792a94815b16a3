"""Tidemark as a contender. It collects on its own schedule, so a refresh waits for a cycle and then scrapes."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from contender import Daemon, Refresh
from processes import Process, address, step
from scrape import Page, get
from shape import BROKERS, TOPICS_PER_GROUP, Shape

# kafka_exporter's families and topic sizes, with the few series by which the benchmark follows the cycles.
COMPARABLE_FAMILIES = (
    "^(kafka_brokers|kafka_broker_info|kafka_topic_partitions|kafka_topic_partition_.*|kafka_topic_size_bytes"
    "|kafka_consumergroup_(members|current_offset|lag)(_sum)?|tidemark_collector_.*|tidemark_kafka_requests_total)$"
)
SLOW_COLLECTORS = {"sizes", "settings"}
# So long without work is taken for the end of a cycle. It grows when a wait for the brokers proves longer.
LEAST_LULL, MOST_LULL = 0.3, 1.0
# More than the timers of a resting process take in that time.
WORKING_CPU = 0.001
PATIENCE = 180


@dataclass(frozen=True)
class Progress:
    """What Tidemark's own series say about its cycles."""

    cycles: float = 0
    look_ups: float = 0
    succeeded_at: dict[str, float] = field(default_factory=dict)
    failing: list[str] = field(default_factory=list)
    scraped_at: float = 0

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(
            # A cycle asks each broker for its groups once.
            page.values("tidemark_kafka_requests_total", "api").get("ListGroups", 0) / BROKERS,
            page.values("tidemark_lag_lookups_total").get("", 0),
            page.values("tidemark_collector_last_success_timestamp_seconds", "collector"),
            [name for name, success in page.values("tidemark_collector_success", "collector").items() if not success],
            page.ended_at,
        )

    @property
    def cycle_ended_at(self) -> float:
        return max((at for name, at in self.succeeded_at.items() if name not in SLOW_COLLECTORS), default=0)

    def is_at_rest(self, collectors: set[str]) -> bool:
        """Whether each collector has had its turn since the cycle began with the metadata."""
        return collectors <= self.succeeded_at.keys() and all(
            self.succeeded_at[name] >= self.succeeded_at["metadata"] for name in collectors
        )


@dataclass
class Tidemark(Daemon):
    path: str
    shape: Shape
    flags: Sequence[str]
    # Sizes and settings are read in every cycle. None leaves both intervals at their defaults.
    interval: float | None
    refreshes: int = 5
    has_all_families: bool = True
    scrapers: int = 1
    warm_ups: int = 2

    def __post_init__(self) -> None:
        self.key = "tidemark-all" if self.has_all_families else "tidemark"
        self.name = "Tidemark, " + ("every default family" if self.has_all_families else "kafka_exporter's and sizes")
        self._lull = LEAST_LULL
        self._collectors = {"metadata", "groups", "commits", "offsets", "sizes"}
        if self.has_all_families:
            self._collectors |= {"time_lag", "settings"}

    def start(self, server: str) -> Process:
        self._seen = self._counted = Progress()
        self._cpu_at_scrape = 0.0
        command = [self.path, f"--kafka.server={server}", f"--web.listen-address={address(self.port)}", *self.flags]
        if self.interval:
            command += [f"--collect.interval={round(1000 * self.interval)}ms", "--collect.slow-interval=50ms"]
        if not self.has_all_families:
            command.append(f"--metrics.include={COMPARABLE_FAMILIES}")
        return Process(command)

    def refresh(self) -> Refresh:
        """Only the first scrape after a cycle renders, so any other is discarded with the CPU that it took."""
        discarded_cpu = 0.0
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self._await_lull()
            cpu_before = self.cpu()
            seconds = self.scrape()
            scrape_cpu = self._cpu_at_scrape - cpu_before
            earlier, now = self._seen, Progress.of(self.page)
            self._seen = now
            if now.failing and now.cycles > self.warm_ups:
                raise self.process.failure(f"collectors failed: {', '.join(now.failing)}")
            if now.cycle_ended_at > earlier.cycle_ended_at and now.is_at_rest(self._collectors):
                counted, self._counted = self._counted, now
                cycles, look_ups = now.cycles - counted.cycles, now.look_ups - counted.look_ups
                if counted.cycles and (cycles > 1 or now.succeeded_at["metadata"] < earlier.scraped_at):
                    step("A cycle ran into a scrape, which blurs their figures. If that recurs, lengthen --interval")
                return Refresh(seconds, cycles, scrape_cpu, discarded_cpu, look_ups)
            discarded_cpu += scrape_cpu
            if now.cycles > 1 and not now.is_at_rest(self._collectors):
                self._lull = min(MOST_LULL, 1.5 * self._lull)
        raise self.process.failure("no scrape fell between two whole cycles; try a longer --interval")

    def scrape(self) -> float:
        """Returns the time that the slowest scraper took."""
        with ThreadPoolExecutor(self.scrapers) as pool:
            pages = list(pool.map(get, [self.port] * self.scrapers))
        self._cpu_at_scrape = self.cpu()
        self.page = pages[0]
        return max(page.seconds for page in pages)

    def _await_lull(self) -> None:
        """Watches the CPU for the end of a cycle, because asking would be the first scrape."""
        self.process.wait_for("a cycle", lambda: self.cpu() - self._cpu_at_scrape > WORKING_CPU, PATIENCE)
        cpu, since = self.cpu(), time.monotonic()

        def is_quiet() -> bool:
            nonlocal cpu, since
            if self.cpu() - cpu > WORKING_CPU:
                cpu, since = self.cpu(), time.monotonic()
            return time.monotonic() - since > self._lull

        self.process.wait_for("a lull between cycles", is_quiet, PATIENCE)

    def count_series(self) -> int:
        if failing := Progress.of(self.page).failing:
            raise self.process.failure(f"collectors failed: {', '.join(failing)}")
        shape = self.shape
        expected = {
            "kafka_topic_partition_current_offset": shape.partitions,
            "kafka_topic_partition_oldest_offset": shape.partitions,
            "kafka_topic_size_bytes": shape.topics,
            "kafka_consumergroup_members": shape.groups,
            "kafka_consumergroup_current_offset": shape.pairs,
            "kafka_consumergroup_lag": shape.pairs,
        }
        if self.has_all_families:
            expected |= {
                "kafka_consumer_lag": shape.pairs,
                "kafka_consumergroup_lag_seconds": shape.groups * TOPICS_PER_GROUP,
                "kafka_topic_retention_seconds": shape.topics,
            }
        return self.page.count_series(expected)
