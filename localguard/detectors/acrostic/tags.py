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

_Steps = Sequence[Sequence[float]]
# A score, and the positions that the path has tagged.
_Path = tuple[float, tuple[int, ...]]
_NO_PATH: _Path = (-np.inf, ())


def allowed_steps() -> NDArray[np.bool_]:
    """[from, to]. A path starts from state 0."""
    allowed = np.zeros((STATES, STATES), dtype=bool)
    for state in range(STATES):
        outside = state + state % 2
        allowed[state, outside : outside + 2] = True
    return allowed


def viterbi(emissions: NDArray[np.float32], steps: _Steps) -> tuple[list[int], float]:
    """The best message's positions, and how far its path outscores one of O alone, which can be negative.

    Most positions are read by no form and can only be O. Each run of them is crossed in one move.
    """
    gains = emissions - emissions[:, :1]
    readable = np.flatnonzero(gains[:, 1] > FORBIDDEN / 2).tolist()
    # By the number of tags: the best path that ends in O, and the best that ends in its last B.
    in_o: list[_Path] = [(0.0, ())]
    in_b: list[_Path] = []
    passed = 0
    for position, gain in zip(readable, gains[readable].tolist(), strict=True):
        if position > passed:
            in_o, in_b = _crossed(in_o, in_b, steps, position - passed), []
        tagged = [_NO_PATH]
        for count, (score, positions) in enumerate(in_o[: TAGS - 1]):
            score += steps[2 * count][2 * count + 1]
            if in_b and (direct := in_b[count][0] + steps[2 * count - 1][2 * count + 1]) > score:
                score, positions = direct, in_b[count][1]
            tagged.append((score + gain[count + 1], (*positions, position)))
        in_o, in_b, passed = _crossed(in_o, in_b, steps, 1), tagged, position + 1
        in_o += [_NO_PATH] * (len(in_b) - len(in_o))
    if passed < len(gains):
        in_o, in_b = _crossed(in_o, in_b, steps, len(gains) - passed), []
    # One character is no message.
    score, positions = max(in_o[2:] + in_b[2:])
    return list(positions), score - in_o[0][0]


def _crossed(in_o: list[_Path], in_b: list[_Path], steps: _Steps, length: int) -> list[_Path]:
    """For each number of tags, the best path after so many further positions of O."""
    paths = []
    for count, (score, positions) in enumerate(in_o):
        stay = steps[2 * count][2 * count]
        score += stay
        if in_b and (leaving := in_b[count][0] + steps[2 * count - 1][2 * count]) > score:
            score, positions = leaving, in_b[count][1]
        paths.append((score + (length - 1) * stay, positions))
    return paths
