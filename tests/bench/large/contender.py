"""What a contender is, and how any of them is measured."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from statistics import fmean, median

from meter import Meter, Usage
from processes import Process, cpu_seconds, free_port, is_listening
from proxy import Proxy


@dataclass(frozen=True)
class Refresh:
    scrape_seconds: float
    # The rest is for contenders that collect on a schedule of their own, which need not keep step with the scrapes.
    cycles: float = 1
    scrape_cpu: float = 0
    discarded_cpu: float = 0
    look_ups: float = 0


@dataclass(frozen=True)
class Cost:
    """Of one refresh."""

    scrape_seconds: float
    cpu: float
    scrape_cpu: float
    brokers: Usage
    peak_bytes: int
    series: int
    look_ups: float


class Contender(ABC):
    # What --only calls it, and what the tables do.
    key: str
    name: str
    warm_ups = 1
    refreshes = 3
    # Its requests are counted once, and not again with traffic.
    is_slow = False

    @abstractmethod
    def running(self, server: str) -> AbstractContextManager[None]: ...

    @abstractmethod
    def refresh(self) -> Refresh: ...

    @abstractmethod
    def cpu(self) -> float: ...

    @abstractmethod
    def peak_bytes(self) -> int: ...

    @abstractmethod
    def count_series(self) -> int:
        """Of the last refresh. Fails if that did not cover the fixture."""


class Daemon(Contender):
    """A contender that stays up and answers over HTTP."""

    port: int
    process: Process

    @abstractmethod
    def start(self, server: str) -> Process: ...

    @contextmanager
    def running(self, server: str) -> Iterator[None]:
        self.port = free_port()
        with self.start(server) as self.process:
            self.process.wait_for(self.name, lambda: is_listening(self.port))
            yield

    def cpu(self) -> float:
        return cpu_seconds(self.process.pid)

    def peak_bytes(self) -> int:
        return self.process.peak_bytes()


def measure(contender: Contender, server: str, meter: Meter) -> Cost:
    with contender.running(server):
        for _ in range(contender.warm_ups):
            contender.refresh()
        refreshes = []
        with meter.watch(contender.cpu) as brokers:
            cpu_before = contender.cpu()
            for _ in range(contender.refreshes):
                refreshes.append(contender.refresh())
                meter.note_work(refreshes[-1].scrape_seconds)
            cpu = contender.cpu() - cpu_before
        cycles = sum(one.cycles for one in refreshes)
        cycle_cpu = (cpu - sum(one.scrape_cpu + one.discarded_cpu for one in refreshes)) / cycles
        scrape_cpu = fmean(one.scrape_cpu for one in refreshes)
        return Cost(
            scrape_seconds=median(one.scrape_seconds for one in refreshes),
            cpu=cycle_cpu + scrape_cpu,
            scrape_cpu=scrape_cpu,
            brokers=Usage(brokers.seconds / cycles, brokers.cpu / cycles),
            peak_bytes=contender.peak_bytes(),
            series=contender.count_series(),
            look_ups=sum(one.look_ups for one in refreshes) / cycles,
        )


def count_requests(contender: Contender, proxy: Proxy) -> float:
    """In a refresh of its own, so that the proxy is in no one's times."""
    with contender.running(proxy.server):
        for _ in range(contender.warm_ups):
            contender.refresh()
        before = proxy.requests
        cycles = contender.refresh().cycles
        requests = proxy.requests - before
        contender.count_series()
        return requests / cycles
