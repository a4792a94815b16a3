"""The brokers' CPU that is a contender's doing.

The brokers' idle rate wanders, and over a minute by more than a frugal contender costs. So they are charged to the
contender only around the moments when it works, and the time between those adds to the estimate of the idle rate.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

SAMPLE_SECONDS = 0.05
# More than the timers of a resting process take between two samples.
WORKING_CPU = 0.0005
# Sending a request takes too little CPU to be seen, and so does waiting for the answer.
SECONDS_BEFORE_WORK = 0.5
SECONDS_AFTER_WORK = 0.75


@dataclass
class Usage:
    seconds: float = 0
    cpu: float = 0


class Meter:
    """For one state of the cluster, since traffic changes the idle rate."""

    def __init__(self, brokers_cpu: Callable[[], float]) -> None:
        self._brokers_cpu = brokers_cpu
        self._idle = Usage()
        self._work: list[tuple[float, float]] = []

    @property
    def idle_rate(self) -> float:
        return self._idle.cpu / self._idle.seconds

    def net(self, usage: Usage) -> float:
        return usage.cpu - self.idle_rate * usage.seconds

    def rest(self, seconds: float) -> None:
        with self.watch(lambda: 0):
            time.sleep(seconds)

    def note_work(self, seconds: float) -> None:
        """The contender has been at work for so long, though it may only have waited."""
        self._work.append((time.monotonic() - seconds, time.monotonic()))

    @contextmanager
    def watch(self, own_cpu: Callable[[], float]) -> Iterator[Usage]:
        """The usage is filled in on leaving."""
        samples: list[tuple[float, float, float]] = []
        done = threading.Event()

        def sample() -> None:
            samples.append((time.monotonic(), own_cpu(), self._brokers_cpu()))

        def keep_sampling() -> None:
            while not done.wait(SAMPLE_SECONDS):
                sample()

        busy = Usage()
        self._work = []
        sample()
        sampler = threading.Thread(target=keep_sampling)
        sampler.start()
        try:
            yield busy
        finally:
            done.set()
            sampler.join()
        sample()

        self._work += [(old[0], new[0]) for old, new in pairwise(samples) if new[1] - old[1] > WORKING_CPU]
        for (start, _, before), (end, _, after) in pairwise(samples):
            is_busy = any(first - SECONDS_BEFORE_WORK < end < last + SECONDS_AFTER_WORK for first, last in self._work)
            usage = busy if is_busy else self._idle
            usage.seconds += end - start
            usage.cpu += after - before
