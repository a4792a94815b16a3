"""Kafka's own ConsumerGroupCommand as a contender. A refresh is a whole run, with the start of its JVM."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from contender import Contender, Refresh
from processes import KAFKA_SCRIPT, Failure
from shape import Shape

TOOL = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"


class GroupTool(Contender):
    key = "group-tool"
    name = "ConsumerGroupCommand"
    warm_ups = 0
    refreshes = 1
    is_slow = True

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._cpu = 0.0

    @contextmanager
    def running(self, server: str) -> Iterator[None]:
        self._command = [KAFKA_SCRIPT, "tool", TOOL, "--bootstrap-server", server, "--all-groups", "--describe"]
        yield

    def refresh(self) -> Refresh:
        start = time.monotonic()
        with subprocess.Popen(
            [*self._command, "--timeout", "300000"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as child:
            try:
                self._output = child.stdout.read()
                _, _, usage = os.wait4(child.pid, 0)
            finally:
                child.kill()
        self._cpu += usage.ru_utime + usage.ru_stime
        self._peak_bytes = 1024 * usage.ru_maxrss
        return Refresh(time.monotonic() - start)

    def cpu(self) -> float:
        return self._cpu

    def peak_bytes(self) -> int:
        return self._peak_bytes

    def count_series(self) -> int:
        rows = sum(line.startswith("group-") for line in self._output.splitlines())
        if rows != self._shape.pairs:
            raise Failure(f"it printed {rows:,} rows, not {self._shape.pairs:,}\n{self._output[-2000:]}")
        return rows
