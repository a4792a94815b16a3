"""The targets, as ratios to the other exporters' figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from report import verdict


@dataclass(frozen=True)
class Figures:
    """Of one refresh."""

    scrape_seconds: float
    cpu: float
    brokers_cpu: float
    peak_bytes: float
    requests: float
    series: int
    is_stated: bool = False


# Measured earlier on two cores, on a still fixture of full size. They stand in for an exporter that is not at hand.
STATED = {
    "kafka_exporter": Figures(38.9, 29.8, 22, 309e6, 91_837, 240_000, is_stated=True),
    "kminion": Figures(1.07, 0.92, 1.1, 197e6, 2_016, 112_000, is_stated=True),
}
MOST_REQUESTS = 30
# Whose figure, which one, and how many times it must go into the other's.
RATIOS = [
    ("tidemark", "cpu", "CPU", "kafka_exporter", 150),
    ("tidemark", "cpu", "CPU", "kminion", 5),
    ("tidemark", "peak_bytes", "Memory", "kminion", 3),
    ("tidemark", "scrape_seconds", "Scrape time", "kminion", 8),
    ("tidemark-all", "cpu", "CPU with every default family", "kminion", 2),
    ("tidemark-all", "peak_bytes", "Memory with every default family", "kminion", 2),
    ("lag", "scrape_seconds", "Time of tidemark lag", "group-tool", 5),
]


def judge(figures: Mapping[str, Figures]) -> Iterator[list[str]]:
    for ours, field, title, theirs, least in RATIOS:
        if ours in figures and theirs in figures:
            ratio = getattr(figures[theirs], field) / getattr(figures[ours], field)
            against = f"{theirs}'s" + " stated figure" * figures[theirs].is_stated
            yield [f"{title}, against {against}", f"at most 1/{least}", f"1/{ratio:.1f}", verdict(ratio >= least)]
    if "tidemark" in figures:
        requests = figures["tidemark"].requests
        yield ["Requests", f"at most {MOST_REQUESTS}", f"{requests:.0f}", verdict(requests <= MOST_REQUESTS)]
