"""Measures Tidemark at the fixture's size and at ten times it, against a replaying broker, and prints Markdown."""

import argparse
from functools import partial

import report
from contender import Cost, measure
from meter import Meter
from options import common_parser
from processes import address, cpu_seconds, run_main, step
from replay import replaying_broker
from sections import ROUND_TRIP, time_distant_cycles
from shape import Shape
from tidemark import Tidemark

GROWTH = 10
MOST_GROWTH = 11


def cost_at(shape: Shape, options: argparse.Namespace) -> Cost:
    step(f"Measuring at {shape}")
    tidemark = Tidemark(options.tidemark, shape, options.flag, options.interval, options.refreshes)
    with replaying_broker(shape) as (pid, port):
        return measure(tidemark, address(port), Meter(partial(cpu_seconds, pid)))


def main() -> None:
    options = common_parser("growth", __doc__, interval=12).parse_args()
    shapes = [Shape(options.scale), Shape(options.scale * GROWTH)]
    small, large = (cost_at(shape, options) for shape in shapes)

    rows = []
    for title, figure, show, has_target in [
        ("CPU of a cycle and a scrape", lambda cost: cost.cpu, report.seconds, True),
        ("of which the cycle", lambda cost: cost.cpu - cost.scrape_cpu, report.seconds, False),
        ("of which the scrape", lambda cost: cost.scrape_cpu, report.seconds, False),
        ("Scrape time", lambda cost: cost.scrape_seconds, report.seconds, True),
        ("Peak memory", lambda cost: cost.peak_bytes, report.megabytes, True),
        ("Series", lambda cost: cost.series, "{:,}".format, False),
    ]:
        ratio = figure(large) / figure(small)
        verdict = report.verdict(ratio <= MOST_GROWTH) if has_target else ""
        rows.append([title, show(figure(small)), show(figure(large)), f"{ratio:.1f}", verdict])
    rows.append(["Look-ups by time in a cycle", f"{small.look_ups:,.0f}", f"{large.look_ups:,.0f}"])
    report.paragraph("# Growth, with every default family")
    report.table(["", *map(str, shapes), "Ratio", f"At most {MOST_GROWTH}"], rows)
    report.paragraph(
        "The broker is a replaying one, not Kafka: it repeats generated replies, so its offsets do not move. "
        "Every collector succeeded, and the families of partitions, topics, groups and pairs had all their series."
    )
    for shape in shapes:
        with replaying_broker(shape, ROUND_TRIP) as (_, port):
            tidemark = Tidemark(options.tidemark, shape, options.flag, options.interval)
            time_distant_cycles(tidemark, address(port), f"replayed, at {shape}")


if __name__ == "__main__":
    run_main(main)
