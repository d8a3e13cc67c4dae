"""Degrees of offensiveness for Chinese lines, by Best-Worst Scaling."""

from pathlib import Path
from statistics import linear_regression

import numpy as np

from training.best_worst import scaling
from training.best_worst.scaling import Choice
from training.data import rows
from training.data.corpus import Sources

_TUPLES = Path(rows.__file__).with_name("labels") / "best_worst.tsv"


def _choices() -> list[Choice]:
    """A tuple starts with its most offensive item and ends with its least."""
    tuples = (tuple(line.split("\t")) for line in _TUPLES.read_text(encoding="ascii").splitlines())
    return [Choice(items, items[0], items[-1]) for items in tuples]


def chinese_severities(sources: Sources) -> dict[str, float]:
    """By text. Such scores only compare the lines ranked together, so Ruddit's among them set the scale."""
    scores = scaling.scores(_choices())
    texts = {rows.text_hash(row.text): row.text for row in sources.rows("labelled/train")}
    if not (ranked := texts.keys() & scores.keys()):
        return {}
    anchors = [
        (scores[name], float(line["offensiveness_score"]))
        for line in sources.upstream.table("ruddit-text", "Dataset/ruddit_with_text.csv")
        if (name := rows.text_hash(line["txt"])) in scores
    ]
    slope, intercept = linear_regression(*zip(*anchors, strict=True))
    return {texts[name]: float(np.clip(slope * scores[name] + intercept, -1, 1)) for name in ranked}
