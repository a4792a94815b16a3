"""Markdown for the results."""

from collections.abc import Iterable, Sequence


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    def line(cells: Sequence[str]) -> str:
        padded = [*cells, *[""] * (len(head) - len(cells))]
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in padded) + " |"

    paragraph("\n".join([line(head), "|" + "---|" * len(head), *map(line, rows)]))


def seconds(value: float) -> str:
    return f"{value:.{1 if value >= 10 else 2 if value >= 1 else 3}f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"
