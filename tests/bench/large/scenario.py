"""The contenders side by side, in one state of the cluster."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import report
from brokers import Brokers
from contender import Contender, count_requests, measure
from meter import Meter
from processes import Failure, step
from proxy import Proxy
from targets import STATED, Figures, judge
from tidemark import Tidemark

# Twice the period of the brokers' checkpoints.
REST_SECONDS = 10

T = TypeVar("T")


def _row(name: str, figures: Figures, requests_note: str = "") -> list[str]:
    return [
        name,
        *map(report.seconds, (figures.scrape_seconds, figures.cpu, figures.brokers_cpu)),
        report.megabytes(figures.peak_bytes),
        f"{figures.requests:,.0f}{requests_note}",
        f"{figures.series:,}",
    ]


class Comparison:
    def __init__(self, brokers: Brokers, contenders: Sequence[Contender]) -> None:
        self._brokers = brokers
        self._contenders = contenders
        self._requests: dict[str, float] = {}
        self._failures: dict[str, str] = {}

    def stated(self) -> dict[str, Figures]:
        given = {contender.key for contender in self._contenders}
        return {key: one for key, one in STATED.items() if key not in given and self._brokers.scale == 1}

    def run(self, title: str, meter: Meter) -> Mapping[str, Figures]:
        counted_earlier = {one.key for one in self._contenders if one.is_slow and one.key in self._requests}
        # This also takes the brokers' JIT through every contender's requests before any is timed.
        with Proxy(self._brokers) as proxy:
            uncounted = [one for one in self._contenders if one.key not in counted_earlier]
            self._requests |= self._each("Counting requests", uncounted, lambda one: count_requests(one, proxy))
        meter.rest(REST_SECONDS)
        costs = self._each("Measuring", self._contenders, lambda one: measure(one, self._brokers.server, meter))
        figures = {
            key: Figures(
                cost.scrape_seconds,
                cost.cpu,
                meter.net(cost.brokers),
                cost.peak_bytes,
                self._requests[key],
                cost.series,
            )
            for key, cost in costs.items()
        }

        rows = [
            _row(one.name, figures[one.key], " (when still)" * (one.key in counted_earlier))
            if one.key in figures
            else [one.name, f"failed: {self._failures[one.key]}"]
            for one in self._contenders
        ]
        rows += [_row(f"{key} (stated, not run)", one) for key, one in self.stated().items()]
        report.paragraph(f"## {title}")
        report.table(["Per refresh", "Scrape", "Own CPU", "Brokers' CPU", "Memory", "Requests", "Series"], rows)
        notes = [f"The brokers' idle rate, {100 * meter.idle_rate:.1f}% of a core, is taken off."]
        notes += [
            f"{one.name}: {report.seconds(costs[one.key].scrape_cpu)} of the CPU is the scrape's, "
            f"and a cycle made {costs[one.key].look_ups:,.0f} look-ups by time."
            for one in self._contenders
            if isinstance(one, Tidemark)
        ]
        if self.stated():
            notes.append("Stated figures come from an earlier run on two cores, with a still fixture.")
        report.paragraph(" ".join(notes))
        figures |= self.stated()
        if verdicts := list(judge(figures)):
            report.table(["Tidemark", "Target", "Measured", ""], verdicts)
        return figures

    def _each(self, doing: str, contenders: Sequence[Contender], work: Callable[[Contender], T]) -> dict[str, T]:
        """Another program's failure is a result. Tidemark's ends the run."""
        results = {}
        for contender in contenders:
            if contender.key in self._failures:
                continue
            step(f"{doing}: {contender.name}")
            try:
                results[contender.key] = work(contender)
            except Failure as failure:
                if isinstance(contender, Tidemark):
                    raise
                step(f"{contender.name} failed: {failure}")
                self._failures[contender.key] = str(failure).splitlines()[0]
        return results
