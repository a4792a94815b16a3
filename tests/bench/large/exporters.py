"""Other exporters, which collect when they are scraped."""

import os
import shlex
import time

from contender import Daemon, Refresh
from processes import LOOPBACK, Process
from scrape import get
from shape import Shape


class Exporter(Daemon):
    # franz-go, for one, answers from its own copy of the metadata for five seconds.
    pause = 5.0

    def __init__(self, name: str, command: list[str], expected: dict[str, int]) -> None:
        self.key = self.name = name
        self._command = command
        self._expected = expected
        self._scraped_at = 0.0

    def start(self, server: str) -> Process:
        return Process([word.replace("{server}", server).replace("{port}", str(self.port)) for word in self._command])

    def refresh(self) -> Refresh:
        time.sleep(max(0, self._scraped_at + self.pause - time.monotonic()))
        self._scraped_at = time.monotonic()
        self.page = get(self.port)
        return Refresh(self.page.seconds)

    def count_series(self) -> int:
        return self.page.count_series(self._expected)


def any_exporter(text: str) -> Exporter:
    name, _, command = text.partition("=")
    if not name or "{server}" not in command or "{port}" not in command:
        raise ValueError(text)
    return Exporter(name, shlex.split(command), {})


class KafkaExporter(Exporter):
    warm_ups = 0
    refreshes = 1
    is_slow = True

    def __init__(self, path: str, shape: Shape) -> None:
        super().__init__(
            "kafka_exporter",
            [path, "--kafka.server={server}", f"--web.listen-address={LOOPBACK}:{{port}}"],
            {"kafka_consumergroup_lag": shape.pairs, "kafka_topic_partition_current_offset": shape.partitions},
        )


class Kminion(Exporter):
    """Its cache is keyed by scrape, so each one is real, but holds the answers for two minutes.

    At a scrape every 30 s that is four sets. More scrapes than four would overstate its memory.
    """

    warm_ups = 1
    refreshes = 3

    def __init__(self, path: str, shape: Shape) -> None:
        expected = {
            "kminion_kafka_consumer_group_topic_partition_lag": shape.pairs,
            "kminion_kafka_topic_partition_high_water_mark": shape.partitions,
        }
        super().__init__("kminion", [path], expected)

    def start(self, server: str) -> Process:
        # It takes any variable for a setting, so it gets few.
        env = {
            "PATH": os.environ["PATH"],
            "KAFKA_BROKERS": server,
            "EXPORTER_HOST": LOOPBACK,
            "EXPORTER_PORT": str(self.port),
            "MINION_CONSUMERGROUPS_SCRAPEMODE": "adminApi",
        }
        return Process(self._command, env)

    def count_series(self) -> int:
        if self.page.values("kminion_exporter_up") != {"": 1}:
            raise self.process.failure("kminion_exporter_up is not 1")
        return super().count_series()
