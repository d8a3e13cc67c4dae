"""Runs the BiLSTM-CRF, which marks the characters of a hidden message."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.acrostic.phrasing import FEATURES, Phrasing
from localguard.detectors.acrostic.shapes import FORMS, Poem, form_positions
from localguard.detectors.acrostic.tags import viterbi
from localguard.inference.device import CPU, Device, Session


class Encoded(NamedTuple):
    characters: NDArray[np.int64]
    # [positions, forms, 1 + FEATURES]: whether the form reads this position, and how fluent it is there.
    features: NDArray[np.float32]


def fixed_sequences(poem: Poem) -> dict[str, str]:
    characters = poem.characters
    return {
        form: "".join(map(characters.__getitem__, at)) for form, at in form_positions(poem.widths).items()
    }


def encode(poems: Sequence[Poem], phrasing: Phrasing) -> list[Encoded]:
    characters = phrasing.rows("".join(poem.characters for poem in poems))
    positions, forms, bounds = [], [], [0]
    for poem in poems:
        for form, at in form_positions(poem.widths).items():
            positions += [bounds[-1] + position for position in at]
            forms += [FORMS.index(form)] * len(at)
        bounds.append(bounds[-1] + sum(poem.widths))
    features = np.zeros((len(characters), len(FORMS), 1 + FEATURES), dtype=np.float32)
    features[positions, forms, 0] = 1
    features[positions, forms, 1:] = phrasing.features(
        [text for poem in poems for text in fixed_sequences(poem).values()]
    )
    return [Encoded(characters[start:end], features[start:end]) for start, end in pairwise(bounds)]


class Tagger:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self._phrasing = Phrasing.load(folder / "phrasing.npz")
        self._session = Session(folder / "model.onnx", device)
        # The transitions are the same for any poem.
        (blank,) = encode([Poem(("一", "一"))], self._phrasing)
        self._steps = self._session.run(None, _inputs(blank))[1].tolist()

    def tag(self, poems: Sequence[Poem]) -> list[tuple[list[int], float]]:
        """For each poem, its likeliest message's positions, and the log-odds of that against no message."""
        found = []
        # One at a time: int8 scales come from the whole batch.
        for poem in encode(poems, self._phrasing):
            found.append(self.decode(self._session.run(["emissions"], _inputs(poem))[0][0]))
        return found

    def decode(self, emissions: NDArray[np.float32]) -> tuple[list[int], float]:
        """Apart from `tag`, so that the scoring can compare another way of decoding."""
        return viterbi(emissions, self._steps)


def _inputs(poem: Encoded) -> dict[str, np.ndarray]:
    return {"characters": poem.characters[None], "features": poem.features[None]}
