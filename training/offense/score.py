"""Scores the second stage on the benchmarks, and what it adds to the first stage."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from localguard.detectors.offense.model import OFFENSIVE, SEVERITY, OffenseModel
from localguard.detectors.offense.thresholds import OffenseThresholds
from training.common.metrics import hostility_precision, macro_f1, pearson, rate
from training.common.options import data_command, report_options
from training.common.tables import decimal, percent, show, table, with_interval
from training.data.corpus import Sources
from training.evaluation.product import Product, development_set, hidden_share
from training.offense import sets
from training.offense.samples import multilingual_examples

_NAMES = {"olid": "OLID", "da": "Danish", "ar": "Arabic", "tr": "Turkish", "el": "Greek", "cold": "COLD"}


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


def _gain_table(sources: Sources, models: Path) -> str:
    dev = development_set(sources) + development_set(sources, "context")
    comments = [row for row in development_set(sources, "context") if row.kind == "comment"]
    danmaku = [row for row in dev if row.kind == "danmaku" and row.sample == "random"]
    written = multilingual_examples(tested=True)

    def column(product: Product) -> dict[str, str]:
        hidden = product.hides(written, categories=["abuse"])
        seen = [verdict.severity is not None for verdict in product.verdicts(danmaku)]
        return {
            "Hostile comments, average precision": decimal(
                hostility_precision(comments, product.scores(comments))
            ),
            "Hostile danmaku, average precision": decimal(
                hostility_precision(danmaku, product.scores(danmaku))
            ),
            "Danmaku that the second stage sees": percent(rate(seen)),
            "Model-written lines, mostly not Chinese: abusive ones hidden": percent(
                hidden_share(written, hidden, lambda row: row.labels)
            ),
            "…and harmless ones, swearing included": percent(
                hidden_share(written, hidden, lambda row: row.harmless)
            ),
        }

    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(models / "spam", Path(scratch, "spam"))
        alone, both = column(Product(Path(scratch))), column(Product(models))
    return table(
        ("", "first stage alone", "both stages"), ((name, alone[name], both[name]) for name in alone)
    )


@data_command
@report_options
def main(sources: Sources, work: Path, models: Path, to_docs: bool) -> None:
    """Score the second stage on the benchmarks, and the first stage with and without it."""
    show("offense", (_benchmarks_table(sources, models / "offense"), _gain_table(sources, models)), to_docs)


if __name__ == "__main__":
    main()
