"""Between log-odds and probabilities."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def probability(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    return (1 + np.tanh(log_odds / 2)) / 2


def log_odds_of(probabilities: ArrayLike) -> NDArray[np.float64]:
    bounded = np.clip(np.asarray(probabilities, dtype=float), 1e-5, 1 - 1e-5)
    return np.log(bounded / (1 - bounded))
