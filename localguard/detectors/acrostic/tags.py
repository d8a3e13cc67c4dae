"""The tags B1…Bn and O, and Viterbi decoding.

O is split into one state for each number of message characters already passed. A plain O would forget that
number, and the CRF could not keep the message in order.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.acrostic.shapes import MOST_UNEVEN_LINES

# Tag 0 is O, and tag k is Bk. State 2k - 1 is Bk, and state 2k is the O after it.
TAGS = MOST_UNEVEN_LINES + 1
STATES = 2 * TAGS - 1
TAG_OF_STATE = np.array([(state + 1) // 2 if state % 2 else 0 for state in range(STATES)])
FORBIDDEN = -1e4


def allowed_steps() -> NDArray[np.bool_]:
    """[from, to]. A path starts from state 0."""
    allowed = np.zeros((STATES, STATES), dtype=bool)
    for state in range(STATES):
        outside = state + state % 2
        allowed[state, outside : outside + 2] = True
    return allowed


def viterbi(emissions: NDArray[np.float32], steps: Sequence[Sequence[float]]) -> tuple[list[int], float]:
    """The places of the best message, and how far its path outscores one of O alone, which can be negative.

    Most places are read by no form and can only be O. Each run of them is crossed in one move.
    """
    gains = emissions - emissions[:, :1]
    readable = np.flatnonzero(gains[:, 1] > FORBIDDEN / 2).tolist()
    # By state: the best score, and the places that its path has tagged.
    paths: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    passed = 0
    rows: list[list[float]] = [*gains[readable].tolist(), []]
    for place, gain in zip([*readable, len(gains)], rows, strict=True):
        following: dict[int, tuple[float, tuple[int, ...]]] = {}
        for state, (score, tagged) in paths.items():
            outside = state + state % 2
            if place > passed:
                score += steps[state][outside] + (place - passed - 1) * steps[outside][outside]
                state = outside
            moves = {outside: (score + (steps[state][outside] if gain else 0), tagged)}
            if gain and outside + 1 < STATES:
                moves[outside + 1] = (
                    score + steps[state][outside + 1] + gain[len(tagged) + 1],
                    (*tagged, place),
                )
            for target, path in moves.items():
                if target not in following or path > following[target]:
                    following[target] = path
        paths, passed = following, place + 1
    # One character is no message.
    score, tagged = max(path for path in paths.values() if len(path[1]) > 1)
    return list(tagged), score - paths[0][0]
