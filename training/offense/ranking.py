"""Degrees of offensiveness for Chinese lines, by Best-Worst Scaling."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import linear_regression

import numpy as np

from training.data import rows
from training.data.corpus import Sources

_TUPLES = Path(rows.__file__).with_name("labels") / "best_worst.tsv"


def best_worst_scores(tuples: Iterable[Sequence[str]]) -> dict[str, float]:
    """A tuple starts with its most offensive item and ends with its least. Scores run from -1 to 1."""
    seen: Counter[str] = Counter()
    balance: Counter[str] = Counter()
    for items in tuples:
        seen.update(items)
        balance[items[0]] += 1
        balance[items[-1]] -= 1
    return {item: balance[item] / count for item, count in seen.items()}


def ranked_tuples() -> list[list[str]]:
    return [line.split("\t") for line in _TUPLES.read_text(encoding="ascii").splitlines()]


def chinese_severities(sources: Sources) -> dict[str, float]:
    """By text. Such scores only compare the lines ranked together, so Ruddit's among them set the scale."""
    scores = best_worst_scores(ranked_tuples())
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
