"""Scores the whole product, lexicon and thresholds included, on lines that it never trained on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import BALANCED, LEARNED, LEVELS
from localguard.core.errors import BadInputError
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.pipeline import Pipeline
from training.blocklist import Blocklist
from training.data import research_sets
from training.data.corpus import Sources, guide_examples, set_aside
from training.data.rows import Floats, Row
from training.metrics import Estimate, average_precision, rate
from training.options import data_command, report_options
from training.tables import decimal, percent, show, table

BLOCKLISTS = ("xmcp.xml", "jnxyp_Main-0.10.74-Basic.xml")
Flags = NDArray[np.bool_]


class Product:
    """Judges each line alone: with no sender and no time, nothing is a flood or a crowd."""

    def __init__(self, models: Path) -> None:
        self._pipeline = Pipeline(models)
        # The folder may be a temporary one, and a score without the small model would mean nothing.
        self._pipeline.models.load_ahead()
        self._pipeline.models.spam.require()

    def hides(self, rows: Sequence[Row], level: int = BALANCED, categories: Sequence[str] = LEARNED) -> Flags:
        verdicts = self._pipeline.judge(_items(rows), Settings(levels=dict.fromkeys(categories, level)))
        return np.array([verdict.hide for verdict in verdicts], dtype=bool)

    def scores(self, rows: Sequence[Row]) -> Floats:
        verdicts = self._pipeline.judge(_items(rows), Settings())
        return np.array([list(verdict.scores.values()) for verdict in verdicts], dtype=np.float32)


def _items(rows: Sequence[Row]) -> list[Item]:
    return [Item(row.text, kind=row.kind) for row in rows]


def hidden_share(rows: Sequence[Row], hidden: Flags, wanted: Callable[[Row], object]) -> Estimate:
    return rate(hidden[np.array([bool(wanted(row)) for row in rows], dtype=bool)])


def natural_rates(
    rows: Sequence[Row], hidden: Flags, kind: str = "danmaku", source: str = ""
) -> list[Estimate]:
    """The hidden shares of the unwanted, the harmless and the unsure lines that were drawn at random."""

    def drawn(row: Row) -> bool:
        return row.sample == "random" and row.kind == kind and source in ("", _source(row))

    return [
        hidden_share(rows, hidden, lambda row: drawn(row) and row.labels),
        hidden_share(rows, hidden, lambda row: drawn(row) and row.harmless),
        hidden_share(rows, hidden, lambda row: drawn(row) and row.unsure and not row.labels),
    ]


def development_set(sources: Sources) -> list[Row]:
    if rows := sources.rows("labelled/dev"):
        return rows
    raise BadInputError("Scoring needs bilibili/labelled/dev.jsonl in the --data folder.")


def blocklists(sources: Sources) -> dict[str, Blocklist]:
    paths = [sources.bilibili / "blocklists" / name for name in BLOCKLISTS] if sources.bilibili else []
    return {path.name: Blocklist(path) for path in paths if path.exists()}


def _source(row: Row) -> str:
    return row.video.partition("/")[0]


def _rates_table(product: Product, sources: Sources, dev: Sequence[Row]) -> str:
    filters = {f"LocalGuard, level {level}": product.hides(dev, level) for level in LEVELS}
    for name, blocklist in blocklists(sources).items():
        filters[f"blocklist `{name}`"] = np.array(blocklist.hides([row.text for row in dev]))
    return "\n\n".join(
        table(
            (title, "unwanted caught", "harmless hidden", "unsure hidden"),
            ((name, *map(percent, natural_rates(dev, hidden, kind))) for name, hidden in filters.items()),
        )
        for kind, title in (("danmaku", "Danmaku"), ("comment", "Comments"))
    )


def _categories_table(product: Product, dev: Sequence[Row]) -> str:
    hidden, scores = product.hides(dev), product.scores(dev)

    def line(category: str) -> tuple[str, ...]:
        share = hidden_share(dev, hidden, lambda row: row.kind == "danmaku" and category in row.labels)
        return f"`{category}`", percent(share), decimal(average_precision(dev, scores, category))

    return table(("Category", "its dev danmaku hidden at level 2", "average precision"), map(line, LEARNED))


def _other_sets_table(product: Product, sources: Sources) -> str:
    common = [row for row in sources.rows("labelled/common") if row.harmless]
    figures = {
        "Harmless commonest danmaku, weighted by count": rate(
            product.hides(common), [row.count for row in common]
        )
    }

    kept = set_aside(sources, "test")
    for category in ("spoiler", "lewd", "ad"):
        rows = [row for row in kept if category in row.labels]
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
    guide = guide_examples()
    figures["The labelling guide's unwanted examples"] = hidden_share(
        guide, product.hides(guide), lambda row: row.labels
    )
    figures["The labelling guide's harmless examples"] = hidden_share(
        guide, product.hides(guide), lambda row: row.harmless
    )
    return table(
        ("Other sets", "hidden at level 2"), ((name, percent(value)) for name, value in figures.items())
    )


def _sources_table(product: Product, dev: Sequence[Row]) -> str:
    hidden, kinds = product.hides(dev), defaultdict(set)
    for row in dev:
        kinds[_source(row)].add(row.kind)
    return table(
        ("Source, at level 2", "kind", "unwanted caught", "harmless hidden"),
        (
            (source, kind, *map(percent, natural_rates(dev, hidden, kind, source)[:2]))
            for source in sorted(kinds)
            for kind in sorted(kinds[source])
        ),
    )


@data_command
@report_options
def main(sources: Sources, work: Path, models: Path, to_docs: bool) -> None:
    """Score the product on the dev set, beside viewers' blocklists, and on the other test sets."""
    product, dev = Product(models), development_set(sources)
    tables = (
        _rates_table(product, sources, dev),
        _categories_table(product, dev),
        _other_sets_table(product, sources),
        _sources_table(product, dev),
    )
    show("score", tables, to_docs)


if __name__ == "__main__":
    main()
