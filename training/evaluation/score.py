"""Scores the whole product on lines that it never trained on."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from localguard.core.categories import LEARNED, LEVELS
from localguard.core.item import Item, Kind
from localguard.core.settings import Settings
from training.common.metrics import average_precision, hostility_precision, rate
from training.common.options import data_command, report_options
from training.common.tables import decimal, percent, show, table
from training.data import research_sets
from training.data.corpus import KINDS_OF_FAULT, Sources, load_corpus, set_aside
from training.data.rows import Row, read_records
from training.evaluation.blocklist import blocklists
from training.evaluation.homophones import RudeWords
from training.evaluation.product import Flags, Product, development_set, hidden_share, natural_rates


@dataclass(frozen=True)
class Case:
    fault: str
    text: str
    kind: Kind
    hide: bool
    protect: tuple[str, ...] = ()


def _headline_table(product: Product, sources: Sources, older: list[Row], newer: list[Row]) -> str:
    def line(title: str, rows: Sequence[Row], hidden: Flags, kind: str) -> tuple[str, ...]:
        hostile = hidden_share(
            rows, hidden, lambda row: (row.sample, row.kind) == ("random", kind) and row.is_hostile
        )
        return title, *map(percent, (hostile, *natural_rates(rows, hidden, kind)))

    both = older + newer
    surfaces = (("Comments", newer, "comment"), ("Danmaku", both, "danmaku"), ("Live chat", newer, "live"))
    lines = [
        line(f"{title}, level {level}", rows, product.hides(rows, level), kind)
        for title, rows, kind in surfaces
        for level in LEVELS
    ]
    lines.append(line("Comments of the older dev set, level 2", older, product.hides(older), "comment"))
    for name, blocklist in blocklists(sources).items():
        hidden = np.array(blocklist.hides([row.text for row in both]))
        lines.append(line(f"Danmaku, blocklist `{name}`", both, hidden, "danmaku"))
    return table(("", "hostile caught", "all unwanted caught", "harmless hidden", "unsure hidden"), lines)


def _precision_table(product: Product, older: list[Row], newer: list[Row]) -> str:
    comments, both = [row for row in newer if row.kind == "comment"], older + newer
    lines = [("Hostile comments", decimal(hostility_precision(comments, product.scores(comments))))]
    lines += [
        (f"`{category}`, all dev lines", decimal(average_precision(both, product.scores(both), category)))
        for category in LEARNED
    ]
    return table(("", "average precision"), lines)


def _other_sets_table(product: Product, sources: Sources, dev: Sequence[Row]) -> str:
    common = [row for row in sources.rows("labelled/common") if row.harmless]
    figures = {
        "Harmless commonest danmaku, weighted by count": rate(
            product.hides(common), [row.count for row in common]
        )
    }
    words, rng = RudeWords(sources.rows("labelled/train") + sources.rows("context/train")), random.Random(0)
    hostile = [row for row in dev if row.is_hostile]
    caught = [row for row, hidden in zip(hostile, product.hides(hostile), strict=True) if hidden]
    respelt = [
        replace(row, text=text) for row in caught if (text := words.respell(row.text, rng)) != row.text
    ]
    figures["Caught hostile dev lines, with their rude words in homophones"] = rate(product.hides(respelt))

    live = [row for row in load_corpus(sources).held_out if row.kind == "live"]
    figures["Harmless live lines of the held-out rooms"] = hidden_share(
        live, product.hides(live), lambda row: row.harmless
    )
    figures["…and their ads"] = hidden_share(live, product.hides(live), lambda row: "ad" in row.labels)
    for category in ("spoiler", "lewd", "ad"):
        rows = [row for row in set_aside(sources) if category in row.labels]
        figures[f"Real `{category}` lines set aside, with only that category on"] = rate(
            product.hides(rows, categories=[category])
        )
    figures["ChineseHarm's kept fifth: gambling, fraud, illicit ads"] = rate(
        product.hides(research_sets.chinese_harm(sources.upstream)[1])
    )
    pairs = research_sets.disguised_pairs(sources.upstream)
    plain, disguised = (product.hides([Row(pair[side], kind="comment") for pair in pairs]) for side in (0, 1))
    figures["HED-COLD's offensive lines, undisguised"] = rate(plain)
    figures["…and of those hidden, their disguises"] = rate(disguised[plain])
    return table(
        ("Other sets", "hidden at level 2"), ((name, percent(value)) for name, value in figures.items())
    )


def _kinds_table(product: Product) -> str:
    cases, right = list(read_records(KINDS_OF_FAULT, Case)), defaultdict(list)
    items = [Item(case.text, kind=case.kind, protect=case.protect) for case in cases]
    for case, verdict in zip(cases, product.pipeline.judge(items, Settings(), explained=False), strict=True):
        right[case.fault].append(verdict.hide == case.hide)
    right["**All**"] = [each for own in right.values() for each in own]
    return table(
        ("Model-written lines of each kind", "judged right"),
        ((fault, f"{sum(own)} of {len(own)}") for fault, own in right.items()),
    )


def _sources_table(product: Product, dev: Sequence[Row]) -> str:
    hidden = product.hides(dev)
    return table(
        ("Source, at level 2", "kind", "unwanted caught", "harmless hidden"),
        (
            (source, kind, *map(percent, natural_rates(dev, hidden, kind, source)[:2]))
            for source, kind in sorted({(row.source, row.kind) for row in dev})
        ),
    )


@data_command
@report_options
@click.option("--by-source", is_flag=True, help="Also print the rates for each source of the dev sets.")
def main(sources: Sources, work: Path, models: Path, to_docs: bool, by_source: bool) -> None:
    """Score the product on the dev sets, beside viewers' blocklists, and on the other test sets."""
    product, older, newer = Product(models), development_set(sources), development_set(sources, "context")
    tables = (
        _headline_table(product, sources, older, newer),
        _precision_table(product, older, newer),
        _other_sets_table(product, sources, older + newer),
        _kinds_table(product),
    )
    show("score", tables, to_docs)
    if by_source:
        click.echo("\n" + _sources_table(product, older + newer))


if __name__ == "__main__":
    main()
