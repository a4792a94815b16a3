"""The options that both benchmarks take."""

import argparse
import shutil

from processes import ROOT


def program(path: str) -> str:
    if found := shutil.which(path):
        return found
    raise argparse.ArgumentTypeError(f"{path} is not a program")


def positive(text: str) -> float:
    if float(text) > 0:
        return float(text)
    raise argparse.ArgumentTypeError(f"{text} is not above 0")


def count(text: str) -> int:
    positive(text)
    return int(text)


def common_parser(name: str, description: str | None, interval: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"./dev bench {name}", description=description, allow_abbrev=False)
    add = parser.add_argument
    add("--scale", type=positive, default=1.0, help="the fixture's size; 1 is 1,500 topics and 2,000 groups")
    add("--tidemark", type=program, default=str(ROOT / "build/tidemark"), metavar="PATH", help="another build")
    add("--flag", action="append", default=[], help="one more flag for Tidemark, as in --flag=--lag.max-rounds=2")
    add(
        "--interval", type=positive, default=interval, metavar="SECONDS", help="between Tidemark's cycles [%(default)s]"
    )
    add("--refreshes", type=count, default=5, metavar="COUNT", help="of Tidemark, for each figure [%(default)s]")
    return parser
