"""Scores the distilled mBERT on the benchmarks, and the two models together on comments."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from transformers import AutoModel, AutoTokenizer

from localguard.core.categories import LEVELS
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.detectors.offense.model import OFFENSIVE, SEVERITY, OffenseModel
from localguard.detectors.offense.scorer import OffenseThresholds
from localguard.pipeline import Pipeline
from localguard.text.scripts import spelling_for_any_language
from training.data.corpus import Sources, held_out_rows, set_aside
from training.data.rows import Row
from training.loop import keep_freed_memory
from training.metrics import average_precision, macro_f1, pearson, rate
from training.offense import sets
from training.offense.lessons import multilingual_examples
from training.offense.recipe import Recipe
from training.offense.twin import make_twin
from training.options import data_command, report_options
from training.score import Product, development_set, hidden_share
from training.speed import batched_transformer, hardware, lines_a_second
from training.tables import decimal, percent, show, table, with_interval

_NAMES = {"olid": "OLID", "da": "Danish", "ar": "Arabic", "tr": "Turkish", "el": "Greek", "cold": "COLD"}
_TIMED_LINES = 500


def _benchmarks_table(sources: Sources, folder: Path) -> str:
    model, bar = OffenseModel(folder), OffenseThresholds.load(folder).offensive

    def line(name: str, examples: Sequence[sets.Example]) -> tuple[str, str, str]:
        outputs = model.outputs([example.spelling for example in examples])
        truth = np.array([example.targets for example in examples], dtype=float)
        if name == "ruddit":
            figure = pearson(truth[:, SEVERITY], outputs[:, SEVERITY])
        else:
            figure = macro_f1(truth[:, OFFENSIVE], outputs[:, OFFENSIVE] >= bar)
        title = f"{_NAMES[name]}, macro-F1" if name in _NAMES else "Ruddit's kept fifth, Pearson r"
        return title, with_interval(figure), f"{figure.lines:,}"

    return table(
        ("Test set", "int8 file", "lines"),
        (line(*test) for test in sets.test_parts(sources.upstream).items()),
    )


def _precision_table(sources: Sources, shipped: dict[str, Product], twin: dict[str, Product]) -> str:
    unseen = [row for row in (*development_set(sources), *held_out_rows(sources)) if row.kind == "comment"]
    trials = {
        "Set-aside comments, the twin": (set_aside(sources, "comments"), twin),
        "Dev and held-out comments, the twin": (unseen, twin),
        "Dev and held-out comments, the shipped small model": (unseen, shipped),
    }
    return table(
        ("`abuse` average precision", *twin),
        (
            (
                name,
                *(decimal(average_precision(rows, each.scores(rows), "abuse")) for each in products.values()),
            )
            for name, (rows, products) in trials.items()
        ),
    )


def _product_table(sources: Sources, products: dict[str, Product]) -> str:
    comments, written = set_aside(sources, "comments"), multilingual_examples(tested=True)
    insults = [row for row in comments if "abuse" in row.labels and len(row.text) <= 40]
    harmless, rng = [row.text for row in comments if row.harmless and len(row.text) >= 40], random.Random(0)
    long = [replace(row, text="。".join([*rng.sample(harmless, 3), row.text])) for row in insults]

    def column(product: Product) -> dict[str, str]:
        figures = {}
        for level in LEVELS:
            hidden = product.hides(comments, level)
            abusive = hidden_share(comments, hidden, lambda row: "abuse" in row.labels)
            figures[f"Abusive set-aside comments, level {level}"] = percent(abusive)
            figures[f"…harmless ones, level {level}"] = percent(
                hidden_share(comments, hidden, lambda row: row.harmless)
            )
        for name, rows in (
            ("Short abusive comments", insults),
            ("…each after three harmless long ones", long),
        ):
            figures[name] = percent(rate(product.hides(rows, categories=["abuse"])))
        hidden = product.hides(written, categories=["abuse"])
        figures["Model-written test lines, mostly not Chinese: abusive"] = percent(
            hidden_share(written, hidden, lambda row: row.labels)
        )
        figures["…and harmless, swearing included"] = percent(
            hidden_share(written, hidden, lambda row: row.harmless)
        )
        return figures

    columns = [column(product) for product in products.values()]
    return table(
        ("Hidden by the twin", *products),
        ((name, *(figures[name] for figures in columns)) for name in columns[0]),
    )


def _cost(danmaku: Sequence[Row], models: Path) -> str:
    verdicts = Pipeline(models).judge([Item(row.text) for row in danmaku], Settings())
    seen = rate([verdict.severity is not None for verdict in verdicts])
    texts, model = [row.text for row in danmaku[:_TIMED_LINES]], OffenseModel(models / "offense")
    ours = lines_a_second(
        lambda part: model.outputs([spelling_for_any_language(text, "danmaku") for text in part]), texts
    )
    keep_freed_memory()
    mbert = batched_transformer(
        AutoTokenizer.from_pretrained(Recipe.teacher), AutoModel.from_pretrained(Recipe.teacher)
    )
    theirs = lines_a_second(mbert, texts, repeats=2)
    megabytes = sum(path.stat().st_size for path in (models / "offense").iterdir()) / 1e6
    return (
        f"It sees {percent(seen)} random dev danmaku. It takes {megabytes:.1f} MB, "
        f"and judges {ours:,.0f} of those a second: "
        f"{ours / theirs:.1f} times the {theirs:.0f} of mBERT in fp32 PyTorch, on {hardware()}."
    )


def _with_and_without(small: Path, large: Path) -> dict[str, Product]:
    products = {}
    with tempfile.TemporaryDirectory() as scratch:
        for title, model in (("alone", small), ("with mBERT", large)):
            shutil.copytree(model, Path(scratch, model.name))
            products[title] = Product(Path(scratch))
    return products


@data_command
@report_options
def main(sources: Sources, work: Path, models: Path, to_docs: bool) -> None:
    """Score the distilled mBERT, alone and with the small model. Trains a twin of that model first."""
    danmaku = [row for row in development_set(sources) if row.kind == "danmaku" and row.sample == "random"]
    shipped, twin = (
        _with_and_without(small, models / "offense")
        for small in (models / "spam", make_twin(sources, work, models / "spam"))
    )
    parts = (
        _benchmarks_table(sources, models / "offense"),
        _precision_table(sources, shipped, twin),
        _product_table(sources, twin),
        _cost(danmaku, models),
    )
    show("offense", parts, to_docs)


if __name__ == "__main__":
    main()
