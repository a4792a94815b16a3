"""Debian's Burrow as a contender. It has no page of metrics, so a scrape asks for each group's lag in turn."""

import json
import re
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from contender import Daemon, Refresh
from processes import LOOPBACK, ROOT, Failure, Process, address
from scrape import get
from shape import Shape

OFFSET_REFRESH_SECONDS = 5


class Burrow(Daemon):
    key = "burrow"
    name = "Burrow"

    def __init__(self, shape: Shape) -> None:
        self._shape = shape

    @contextmanager
    def running(self, server: str) -> Iterator[None]:
        # It insists on a ZooKeeper's address, which only its notifiers use, and gets a port where nothing listens.
        with tempfile.TemporaryDirectory(prefix="tidemark-bench-") as self._directory, socket.socket() as unused:
            unused.bind((LOOPBACK, 0))
            self._zookeeper = address(unused.getsockname()[1])
            with super().running(server):
                self._refreshed_at = time.monotonic()
                yield

    def start(self, server: str) -> Process:
        Path(self._directory, "burrow.toml").write_text(f"""
[general]
pidfile = "{self._directory}/pid"
[zookeeper]
servers = ["{self._zookeeper}"]
root-path = "/"
[client-profile.newest]
kafka-version = "2.1.0"
[cluster.local]
class-name = "kafka"
servers = ["{server}"]
client-profile = "newest"
offset-refresh = {OFFSET_REFRESH_SECONDS}
[consumer.local]
class-name = "kafka"
cluster = "local"
servers = ["{server}"]
client-profile = "newest"
[httpserver.default]
address = "{address(self.port)}"
""")
        return Process([str(ROOT / "build/tools/burrow/usr/bin/Burrow"), "--config-dir", self._directory])

    def _ask(self, path: str) -> Any:
        return json.loads(get(self.port, f"/v3/kafka/local/{path}").text)

    def refresh(self) -> Refresh:
        time.sleep(OFFSET_REFRESH_SECONDS)
        # No setting helps: the request's version is fixed, whatever kafka-version says.
        if refusal := re.search(".*failed to fetch offsets from broker.*", self.process.output()):
            raise Failure(f"it gets no end offsets (it sends ListOffsets v0, which Kafka 4 refuses)\n{refusal[0]}")
        start, cpu_before = time.monotonic(), self.cpu()
        groups = [name for name in self._ask("consumer")["consumers"] if name.startswith("group-")]
        self._pairs = sum(len(self._ask(f"consumer/{name}/lag")["status"]["partitions"]) for name in groups)
        earlier, self._refreshed_at = self._refreshed_at, time.monotonic()
        cycles = (self._refreshed_at - earlier) / OFFSET_REFRESH_SECONDS
        return Refresh(self._refreshed_at - start, cycles, self.cpu() - cpu_before)

    def count_series(self) -> int:
        if self._pairs != self._shape.pairs:
            raise self.process.failure(f"it knows {self._pairs:,} pairs, not {self._shape.pairs:,}")
        return self._pairs
