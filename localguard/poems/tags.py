"""The tags B1…Bn and O, and Viterbi decoding.

O is split into one state for each number of message characters already passed. A plain O would forget that
number, and the CRF could not keep the message in order.
"""

import numpy as np
from numpy.typing import NDArray

from localguard.poems.shapes import MOST_UNEVEN_LINES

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


def viterbi(emissions: NDArray[np.float32], transitions: NDArray[np.float32]) -> tuple[list[int], float]:
    """The places of the best message, and how far its path outscores one of O alone. That can be negative."""
    by_state = emissions[:, TAG_OF_STATE]
    best, origins = transitions[0] + by_state[0], []
    for emission in by_state[1:]:
        steps = best[:, None] + transitions
        origins.append(steps.argmax(0))
        best = steps.max(0) + emission
    # One character is no message.
    path = [3 + int(best[3:].argmax())]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return [place for place, state in enumerate(reversed(path)) if state % 2], float(best[path[0]] - best[0])
