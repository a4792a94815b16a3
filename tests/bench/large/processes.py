"""Child processes, their ports, and what the kernel says that they cost."""

import ctypes
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parents[3]
KAFKA_SCRIPT = str(ROOT / "scripts/kafka.sh")
LOOPBACK = "127.0.0.1"

_libc = ctypes.CDLL(None)
_started = time.monotonic()
# Below the ephemeral range, so that no outgoing connection takes a port before its server binds it.
_ports = iter(random.sample(range(20_000, 32_000), 12_000))


class Failure(Exception):
    """Something could not be measured. The first line is short enough for a table."""


def step(text: str) -> None:
    print(f"==> [{time.monotonic() - _started:3.0f} s] {text}", file=sys.stderr, flush=True)


def run_main(main: Callable[[], None]) -> None:
    """Turns signals into an unwinding, so that no child outlives the benchmark."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        main()
    except Failure as failure:
        sys.exit(f"bench: {failure}")


def free_port() -> int:
    for port in _ports:
        with socket.socket() as trial:
            try:
                trial.bind((LOOPBACK, port))
            except OSError:
                continue
        return port
    raise Failure("no port is free")


def address(port: int) -> str:
    return f"{LOOPBACK}:{port}"


def is_listening(port: int) -> bool:
    with socket.socket() as trial:
        return trial.connect_ex((LOOPBACK, port)) == 0


def cpu_seconds(pid: int) -> float:
    """The scheduler's own count, in nanoseconds and with threads that have ended; /proc/PID/stat has 10 ms ticks."""
    clock = ctypes.c_int()
    if _libc.clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise Failure(f"process {pid} has ended")
    return time.clock_gettime(clock.value)


class Process:
    def __init__(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        self._name = Path(command[0]).name
        self._directory = tempfile.TemporaryDirectory(prefix="tidemark-bench-")
        self._log = Path(self._directory.name, "log")
        with self._log.open("wb") as log:
            self._child = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.pid = self._child.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._child.wait()
        self._directory.cleanup()

    def output(self) -> str:
        return self._log.read_text(errors="replace")

    def failure(self, summary: str) -> Failure:
        return Failure("\n".join([summary, *self.output().splitlines()[-10:]]))

    def require_running(self) -> None:
        if self._child.poll() is not None:
            raise self.failure(f"{self._name} ended with status {self._child.returncode}")

    def wait_for(self, what: str, condition: Callable[[], bool], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.require_running()
            if time.monotonic() > deadline:
                raise self.failure(f"waited {seconds:.0f} s in vain for {what}")
            time.sleep(0.05)

    def peak_bytes(self) -> int:
        self.require_running()
        return 1024 * int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0])
