"""Commands that print every group's lag, as contenders. A refresh is a whole run."""

import os
import signal
import subprocess
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from contender import Contender, Refresh
from processes import KAFKA_SCRIPT, Failure
from shape import Shape

TOOL = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"


class Command(Contender):
    warm_ups = 0
    refreshes = 1

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._cpu = 0.0

    @abstractmethod
    def arguments(self, server: str) -> list[str]: ...

    @contextmanager
    def running(self, server: str) -> Iterator[None]:
        self._command = self.arguments(server)
        yield

    def refresh(self) -> Refresh:
        # A child's peak memory starts at its parent's, so a small parent must measure it.
        command = ["time", "--format=%M", *self._command]
        start = time.monotonic()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
        ) as child:
            try:
                self._output = child.stdout.read()
                _, _, usage = os.wait4(child.pid, 0)
            except BaseException:
                # Ending `time` alone would leave the command running.
                os.killpg(child.pid, signal.SIGKILL)
                raise
        self._cpu += usage.ru_utime + usage.ru_stime
        self._peak_bytes = 1024 * int(self._output.split()[-1])
        return Refresh(time.monotonic() - start)

    def cpu(self) -> float:
        return self._cpu

    def peak_bytes(self) -> int:
        return self._peak_bytes

    def count_series(self) -> int:
        rows = sum(line.startswith("group-") for line in self._output.splitlines())
        if rows != self._rows:
            raise Failure(f"it printed {rows:,} rows, not {self._rows:,}\n{self._output[-2000:]}")
        return rows


class GroupTool(Command):
    key = "group-tool"
    name = "ConsumerGroupCommand"
    is_slow = True

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape.pairs)

    def arguments(self, server: str) -> list[str]:
        flags = ["--bootstrap-server", server, "--all-groups", "--describe", "--timeout", "300000"]
        return [KAFKA_SCRIPT, "tool", TOOL, *flags]


class LagCommand(Command):
    def __init__(self, binary: str, shape: Shape, key: str, *flags: str) -> None:
        super().__init__(shape.groups)
        self.key = key
        self.name = " ".join(["tidemark lag", *flags])
        self._start = [binary, "lag", *flags]

    def arguments(self, server: str) -> list[str]:
        return [*self._start, f"--kafka.server={server}"]
