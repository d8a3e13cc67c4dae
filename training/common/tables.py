"""Markdown tables, and the marked places in the docs where commands put them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from training.common.metrics import Estimate

PAGE = Path(__file__).parents[2] / "docs" / "figures.md"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (head, ["---"] * len(head), *rows))


def percent(estimate: Estimate) -> str:
    digits = 2 if estimate.value < 0.05 else 1
    low, high = (f"{100 * end:.{digits}f}" for end in (estimate.low, estimate.high))
    return f"{estimate.value:.{digits}%} ({low}–{high}) of {estimate.lines:,}"


def with_interval(estimate: Estimate) -> str:
    return f"{estimate.value:.3f} ({estimate.low:.2f}–{estimate.high:.2f})"


def decimal(estimate: Estimate) -> str:
    return f"{with_interval(estimate)}, {estimate.lines:,} positive"


def show(name: str, parts: Iterable[str], to_docs: bool, page: Path = PAGE) -> None:
    report = "\n\n".join(parts)
    click.echo(report)
    if to_docs:
        publish(name, report, page)


def publish(name: str, markdown: str, page: Path = PAGE) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- /name -->`."""
    marked = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    text = marked.sub(lambda _: f"{markdown}\n", page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
