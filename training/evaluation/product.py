"""The whole product, lexicon and thresholds included, as the measurements see it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import BALANCED, LEARNED
from localguard.core.errors import BadInputError
from localguard.core.item import Item
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.detectors.spam.detector import SpamDetector
from localguard.pipeline import Pipeline
from training.common.metrics import Estimate, rate
from training.data.corpus import Sources
from training.data.rows import Floats, Row

Flags = NDArray[np.bool_]


class Product:
    """Judges each line alone: with no sender and no time, nothing is a flood or a crowd."""

    def __init__(self, models: Path) -> None:
        self.pipeline = Pipeline(models)
        # The folder may be a temporary one, and a score without the first stage would mean nothing.
        self.pipeline.models.load_ahead()
        self.pipeline.detector(SpamDetector).model.require()
        self._verdicts: dict[tuple[str, str], Verdict] = {}

    def verdicts(self, rows: Sequence[Row]) -> list[Verdict]:
        new = {(row.text, row.kind): row for row in rows if (row.text, row.kind) not in self._verdicts}
        items = [Item(row.text, kind=row.kind) for row in new.values()]
        self._verdicts.update(zip(new, self.pipeline.judge(items, Settings(), explained=False), strict=True))
        return [self._verdicts[row.text, row.kind] for row in rows]

    def hides(self, rows: Sequence[Row], level: int = BALANCED, categories: Sequence[str] = LEARNED) -> Flags:
        policy = Policy(Settings(levels=dict.fromkeys(categories, level)))
        return np.array([policy.hides(verdict.findings) for verdict in self.verdicts(rows)], dtype=bool)

    def scores(self, rows: Sequence[Row]) -> Floats:
        return np.array([verdict.probabilities for verdict in self.verdicts(rows)], dtype=np.float32)


def hidden_share(rows: Sequence[Row], hidden: Flags, wanted: Callable[[Row], object]) -> Estimate:
    return rate(hidden[np.array([bool(wanted(row)) for row in rows], dtype=bool)])


def natural_rates(
    rows: Sequence[Row], hidden: Flags, kind: str = "danmaku", source: str = ""
) -> list[Estimate]:
    """The hidden shares of the unwanted, the harmless and the unsure lines that were drawn at random."""

    def drawn(row: Row) -> bool:
        return row.sample == "random" and row.kind == kind and source in ("", row.source)

    return [
        hidden_share(rows, hidden, lambda row: drawn(row) and row.labels),
        hidden_share(rows, hidden, lambda row: drawn(row) and row.harmless),
        hidden_share(rows, hidden, lambda row: drawn(row) and row.unsure and not row.labels),
    ]


def development_set(sources: Sources, folder: str = "labelled") -> list[Row]:
    if rows := sources.rows(f"{folder}/dev"):
        return rows
    raise BadInputError(f"Scoring needs bilibili/{folder}/dev.jsonl in the --data folder.")
