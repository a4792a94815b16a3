"""What is measured of Tidemark alone: a minute with defaults, many scrapers, and distant brokers."""

import time
from dataclasses import replace
from statistics import median

import report
from brokers import Brokers
from contender import measure
from meter import Meter
from processes import step
from proxy import Proxy
from targets import Figures
from tidemark import Progress, Tidemark

SCRAPE_INTERVAL = 30
SCRAPERS = 10
LITTLE_MORE = 1.5
ROUND_TRIP = 0.07
UNTIL_OFFSETS = ("metadata", "groups", "commits", "offsets")


def per_minute(tidemark: Tidemark, server: str, meter: Meter, kminion: Figures | None, minutes: float) -> None:
    scrapes = max(1, round(60 * minutes / SCRAPE_INTERVAL))
    minutes = scrapes * SCRAPE_INTERVAL / 60
    step(f"Measuring Tidemark with its defaults for {60 * minutes:.0f} s")
    tidemark = replace(tidemark, interval=None)
    with tidemark.running(server):
        tidemark.refresh()
        # A window that opened at the end of a cycle would hold half a cycle too few.
        time.sleep(SCRAPE_INTERVAL / 2)
        tidemark.scrape()
        before = Progress.of(tidemark.page)
        with meter.watch(tidemark.cpu) as usage:
            start, cpu_before = time.monotonic(), tidemark.cpu()
            for scrape in range(1, scrapes + 1):
                time.sleep(max(0, start + scrape * SCRAPE_INTERVAL - time.monotonic()))
                tidemark.scrape()
            own = (tidemark.cpu() - cpu_before) / minutes
        tidemark.count_series()
        cycles = Progress.of(tidemark.page).cycles - before.cycles

    rows = [["Own", report.seconds(own)], ["Brokers'", report.seconds(brokers := meter.net(usage) / minutes)]]
    if kminion:
        for row, ours, per_refresh in zip(rows, (own, brokers), (kminion.cpu, kminion.brokers_cpu), strict=True):
            theirs = per_refresh * 60 / SCRAPE_INTERVAL
            row += [report.seconds(theirs), f"{ours / theirs:.2f}", report.verdict(ours <= theirs)]
    report.paragraph(f"## A minute with defaults and traffic, scraped every {SCRAPE_INTERVAL} s")
    name = "kminion (stated)" if kminion and kminion.is_stated else "kminion"
    report.table(["CPU per minute", "Tidemark", name, "Ratio, at most 1", ""], rows)
    report.paragraph(
        f"Tidemark made {cycles:.0f} cycles in {60 * minutes:.0f} s. "
        "kminion works only when it is scraped, so its minute is two refreshes."
    )


def many_scrapers(tidemark: Tidemark, server: str, meter: Meter, alone: Figures | None) -> None:
    step(f"Measuring {SCRAPERS} scrapers at once")
    one = alone or measure(tidemark, server, meter)
    many = measure(replace(tidemark, scrapers=SCRAPERS), server, meter)
    report.paragraph(f"## {SCRAPERS} scrapers at once, with every default family and traffic")
    report.table(
        ["Scrapers", "Slowest scrape", "CPU of a cycle and the scrapes", "Memory"],
        [
            [str(count), *map(report.seconds, (cost.scrape_seconds, cost.cpu)), report.megabytes(cost.peak_bytes)]
            for count, cost in ((1, one), (SCRAPERS, many))
        ],
    )
    ratio = many.cpu / one.cpu
    report.paragraph(f"CPU grows {ratio:.2f} times; at most {LITTLE_MORE}: {report.verdict(ratio <= LITTLE_MORE)}.")


def distant_brokers(tidemark: Tidemark, brokers: Brokers) -> None:
    with Proxy(brokers, ROUND_TRIP) as proxy:
        time_distant_cycles(tidemark, proxy.server, "with traffic")


def time_distant_cycles(tidemark: Tidemark, server: str, circumstances: str) -> None:
    step("Measuring with distant brokers")
    cycles = []
    with tidemark.running(server):
        # The first cycle also connects.
        tidemark.refresh()
        for _ in range(3):
            tidemark.refresh()
            cycles.append(tidemark.page.values("tidemark_collector_duration_seconds", "collector"))
        tidemark.count_series()
    total = median(sum(cycle[name] for name in UNTIL_OFFSETS) for cycle in cycles)
    *parts, time_lag = (median(cycle[name] for cycle in cycles) for name in (*UNTIL_OFFSETS, "time_lag"))
    report.paragraph(f"## A round trip of {1000 * ROUND_TRIP:.0f} ms to each broker, {circumstances}")
    report.table(
        [*UNTIL_OFFSETS, "Until offsets are in", "At most 1 s", "time_lag, afterwards"],
        [[*map(report.seconds, (*parts, total)), report.verdict(total <= 1), report.seconds(time_lag)]],
    )
