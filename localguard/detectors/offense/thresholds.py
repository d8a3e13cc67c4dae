"""Which lines the second stage sees, how its opinion is weighed against the first's, and its levels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.core.categories import LEARNED, NO_LEVEL
from localguard.core.item import Kind
from localguard.detectors.spam.thresholds import KINDS, Levels


class OffenseThresholds(BaseModel):
    # By category, the first stage's scores between which a danmaku is in doubt.
    doubt: dict[str, tuple[float, float]]
    # By kind and category: the weights of the first stage, the transformer and the linear model, and a bias.
    weights: dict[Kind, dict[str, tuple[float, float, float, float]]]
    log_odds: Levels
    # In other languages, at levels 1, 2 and 3, a line must reach both this `abuse` logit and this severity.
    foreign_logits: tuple[float, float, float]
    foreign_severities: tuple[float, float, float]
    # The logit from which the benchmarks' wider "offensive" is answered with yes.
    offensive: float

    @classmethod
    def load(cls, folder: Path) -> "OffenseThresholds":
        return cls.model_validate_json((folder / "thresholds.json").read_bytes())

    def in_doubt(self, scores: NDArray[np.floating]) -> NDArray[np.bool_]:
        low, high = np.array([self.doubt[category] for category in LEARNED]).T
        return ((scores >= low) & (scores < high)).any(1) & (scores < high).all(1)

    def joint(self, kinds: Sequence[Kind], members: NDArray[np.float64]) -> NDArray[np.float64]:
        """From [lines, categories, members] to [lines, categories]."""
        table = np.array([[self.weights[kind][category] for category in LEARNED] for kind in KINDS])
        weights = table[list(map(KINDS.index, kinds))]
        return (weights[..., :-1] * members).sum(-1) + weights[..., -1]

    def foreign_level(self, logit: float, severity: float) -> int:
        pairs = zip(self.foreign_logits, self.foreign_severities, strict=True)
        return NO_LEVEL - sum(logit >= least_logit and severity >= least for least_logit, least in pairs)
