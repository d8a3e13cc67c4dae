"""Turns a model's logits into log-odds, and those into levels."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.core.categories import LEARNED, NO_LEVEL
from localguard.core.item import Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
# By kind and category, the log-odds from which a line is hidden at levels 1, 2 and 3.
Levels = dict[Kind, dict[str, tuple[float, float, float]]]


class Thresholds(BaseModel):
    # By category, the slope and the intercept that make a logit into true log-odds.
    calibration: dict[str, tuple[float, float]]
    log_odds: Levels

    @classmethod
    def load(cls, path: Path) -> "Thresholds":
        return cls.model_validate_json(path.read_bytes())

    def calibrate(self, logits: NDArray[np.float32]) -> NDArray[np.float64]:
        slopes, intercepts = np.array([self.calibration[category] for category in LEARNED]).T
        return logits * slopes + intercepts


def levels_of(log_odds: NDArray[np.floating], kinds: Sequence[Kind], thresholds: Levels) -> NDArray[np.int64]:
    """[lines, categories]: the lowest level that hides each, or `NO_LEVEL`."""
    table = np.array([[thresholds[kind][category] for category in LEARNED] for kind in KINDS])
    return NO_LEVEL - (log_odds[:, :, None] >= table[list(map(KINDS.index, kinds))]).sum(-1)
