"""Between log-odds and probabilities."""

import numpy as np
from numpy.typing import NDArray


def probability(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    return (1 + np.tanh(log_odds / 2)) / 2
