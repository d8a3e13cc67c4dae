"""Turns a model's logits into probabilities and levels."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.core.categories import LEARNED, NO_LEVEL


class Thresholds(BaseModel):
    # By category, the slope and the intercept that make a logit into true log-odds.
    calibration: dict[str, tuple[float, float]]
    # By category, the log-odds from which a line is hidden at levels 1, 2 and 3.
    log_odds: dict[str, tuple[float, float, float]]
    # Added to every threshold for a comment.
    comment_offset: float = 0

    @classmethod
    def load(cls, path: Path) -> "Thresholds":
        return cls.model_validate_json(path.read_bytes())

    def calibrate(self, logits: NDArray[np.float32]) -> NDArray[np.float64]:
        slopes, intercepts = np.array([self.calibration[category] for category in LEARNED]).T
        return logits * slopes + intercepts

    def levels(self, log_odds: NDArray[np.float64], is_comment: NDArray[np.bool_]) -> NDArray[np.int64]:
        """[lines, categories]: the lowest level that hides each, or `NO_LEVEL`."""
        bars = np.array([self.log_odds[category] for category in LEARNED])
        shifted = log_odds - self.comment_offset * is_comment[:, None]
        return NO_LEVEL - (shifted[:, :, None] >= bars).sum(-1)
