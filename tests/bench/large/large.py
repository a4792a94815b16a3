"""Compares Tidemark with other exporters on a large cluster of real brokers, and prints Markdown."""

import argparse
import os
import signal
from contextlib import ExitStack
from dataclasses import replace

import report
import sections
from brokers import Brokers, find_brokers, offer, start_brokers
from burrow import Burrow
from commands import GroupTool, LagCommand
from contender import Contender
from exporters import KafkaExporter, Kminion, any_exporter
from fixture import fill
from meter import Meter
from options import common_parser, positive, program
from processes import run_main, step
from scenario import REST_SECONDS, Comparison
from shape import BROKERS, PARTITIONS_PER_TOPIC, Shape
from tidemark import Tidemark
from traffic import traffic

SECTIONS = ("still", "traffic", "minute", "scrapers", "distance")
CONTENDERS = ("tidemark", "tidemark-all", "kafka_exporter", "kminion", "burrow", "group-tool", "lag", "lag-at-once")


def parse_options() -> argparse.Namespace:
    parser = common_parser("large", __doc__, interval=3)
    add = parser.add_argument
    add("--kafka-exporter", type=program, metavar="PATH", help="run it, in place of its stated figures")
    add("--kminion", type=program, metavar="PATH", help="likewise")
    add(
        "--exporter",
        type=any_exporter,
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="one that collects when /metrics is scraped; the command has {server} and {port} in it",
    )
    add("--minutes", type=positive, default=1.5, help="the length of the section 'minute' [%(default)s]")
    add(
        "--only",
        type=lambda text: set(text.split(",")),
        default=set(),
        metavar="NAME,...",
        help=f"some of the sections ({', '.join(SECTIONS)}), some of the contenders ({', '.join(CONTENDERS)}), or both",
    )
    fixture = parser.add_mutually_exclusive_group()
    fixture.add_argument("--keep", action="store_true", help="build the fixture, print its address and wait")
    fixture.add_argument("--server", metavar="ADDRESS", help="use the fixture that --keep holds there")
    options = parser.parse_args()

    known = {*SECTIONS, *CONTENDERS, *(exporter.key for exporter in options.exporter)}
    if len(known) < len(SECTIONS) + len(CONTENDERS) + len(options.exporter):
        parser.error("each --exporter needs a name of its own")
    if unknown := options.only - known:
        parser.error(f"--only does not know {', '.join(sorted(unknown))}")
    for key in options.only & {"kafka_exporter", "kminion"}:
        if not getattr(options, key):
            parser.error(f"--only={key} needs --{key.replace('_', '-')}=PATH")
    return options


def choose_contenders(options: argparse.Namespace, tidemark: Tidemark) -> list[Contender]:
    contenders: list[Contender] = [replace(tidemark, has_all_families=False), tidemark]
    if options.kafka_exporter:
        contenders.append(KafkaExporter(options.kafka_exporter, tidemark.shape))
    if options.kminion:
        contenders.append(Kminion(options.kminion, tidemark.shape))
    contenders += [*options.exporter, Burrow(tidemark.shape), GroupTool(tidemark.shape)]
    contenders.append(LagCommand(options.tidemark, tidemark.shape, "lag"))
    contenders.append(LagCommand(options.tidemark, tidemark.shape, "lag-at-once", "--sample=0s"))
    return [contender for contender in contenders if contender.key in options.only] or contenders


def compare(options: argparse.Namespace, brokers: Brokers) -> None:
    shape = Shape(brokers.scale)
    chosen = options.only.intersection(SECTIONS) or set(SECTIONS)
    tidemark = Tidemark(options.tidemark, shape, options.flag, options.interval, options.refreshes)
    contenders = choose_contenders(options, tidemark)
    comparison = Comparison(brokers, contenders)
    report.paragraph(f"# {BROKERS} brokers, {shape}, on {len(os.sched_getaffinity(0))} cores")
    if "still" in chosen:
        comparison.run("Still", Meter(brokers.cpu))
    if chosen == {"still"}:
        return

    step("Starting traffic")
    with traffic(brokers.server, shape):
        meter = Meter(brokers.cpu)
        figures = comparison.stated()
        if "traffic" in chosen:
            busy = len(shape.busy_topics()) * PARTITIONS_PER_TOPIC
            title = f"With {len(shape.live_groups())} live groups, and a record a second on each of {busy} partitions"
            figures |= comparison.run(title, meter)
        elif "minute" in chosen:
            meter.rest(REST_SECONDS)
            if kminion := [contender for contender in contenders if isinstance(contender, Kminion)]:
                figures |= Comparison(brokers, kminion).run("kminion, with traffic", meter)
        if "minute" in chosen:
            sections.per_minute(tidemark, brokers.server, meter, figures.get("kminion"), options.minutes)
        if "scrapers" in chosen:
            sections.many_scrapers(tidemark, brokers.server, meter, figures.get(tidemark.key))
        if "distance" in chosen:
            sections.distant_brokers(tidemark, brokers)


def main() -> None:
    options = parse_options()
    with ExitStack() as stack:
        if options.server:
            brokers = find_brokers(options.server)
        else:
            step("Starting the brokers")
            brokers = stack.enter_context(start_brokers(options.scale))
            fill(brokers.server, Shape(options.scale))
        if options.keep:
            stack.enter_context(offer(brokers))
            step(f"Keeping the fixture until Ctrl-C, or until process {os.getpid()} is ended")
            print(f"--server={brokers.server}", flush=True)
            signal.pause()
        else:
            compare(options, brokers)
            step("Done")


if __name__ == "__main__":
    run_main(main)
