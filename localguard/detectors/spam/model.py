"""Runs AdaBERT-TextCNN on normalised text, and finds the words behind a score."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import LEARNED
from localguard.detectors.spam.features import WINDOW, Vocabulary, equal_width_batches
from localguard.inference.device import CPU, Device, Session
from localguard.inference.workers import spread
from localguard.text.normalisation import fold_characters
from localguard.text.spans import Span, merge_spans

# In characters. More is no faster.
_BATCH = 1000
_BATCHES_A_PART = 12
_FEW = 100
_STRIDE = WINDOW - 24
# Each piece costs one more run of the model.
_MOST_PIECES = 16
_SHARE_OF_LARGEST_DROP = 0.7
# A word in letters is blanked whole.
_UNIT = re.compile("[a-z]+|.", re.DOTALL)
_BLANK = "\ufffd"


class SpamModel:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self.vocabulary = Vocabulary.load(folder / "vocabulary.json")
        self._session = Session(folder / "model.onnx", device)
        # A damaged file shows now, and not in a request.
        self.logits(["好"])
        # Each character is worked out when first met, which the first reply would have to wait for.
        fold_characters("".join(row[:1] for row in self.vocabulary.rows))

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """[texts, categories]. A long text scores as its worst window."""
        if max(map(len, texts), default=0) <= WINDOW:
            return self._run(texts)
        windows: list[str] = []
        firsts = []
        for text in texts:
            firsts.append(len(windows))
            windows += [text] if len(text) <= WINDOW else [text[at : at + WINDOW] for at in _starts(text)]
        return np.maximum.reduceat(self._run(windows), np.array(firsts, dtype=np.intp))

    def causes(self, questions: Sequence[tuple[str, int]]) -> list[tuple[Span, ...]]:
        """For each text and category index, the pieces whose blanking lowers that logit most."""
        # Each distinct trial's row: a line's categories share theirs.
        trials: dict[str, int] = {}
        plans = []
        for text, category in questions:
            offset = self._worst_window(text, category)
            window = text[offset : offset + WINDOW]
            pieces = _pieces(window)
            blanked = [window, *(window[:a] + _BLANK * (b - a) + window[b:] for a, b in pieces)]
            plans.append(
                ([trials.setdefault(each, len(trials)) for each in blanked], offset, pieces, category)
            )

        by_category = self._run(list(trials)).T.tolist()
        causes = []
        for (whole, *rows), offset, pieces, category in plans:
            drops = [by_category[category][whole] - by_category[category][row] for row in rows]
            # Where no piece matters by itself, the whole does.
            least = _SHARE_OF_LARGEST_DROP * max(drops) if max(drops) > 0 else -np.inf
            marked = (piece for piece, drop in zip(pieces, drops, strict=True) if drop >= least)
            causes.append(merge_spans((offset + a, offset + b) for a, b in marked))
        return causes

    def _worst_window(self, text: str, category: int) -> int:
        if len(text) <= WINDOW:
            return 0
        starts = _starts(text)
        return starts[self._run([text[at : at + WINDOW] for at in starts])[:, category].argmax()]

    def _run(self, windows: Sequence[str]) -> NDArray[np.float32]:
        logits = np.empty((len(windows), len(LEARNED)), dtype=np.float32)

        def judge(batches: list[list[int]]) -> None:
            inputs = list(self.vocabulary.inputs(windows, batches))
            results = [self._session.run(None, each)[0] for each in inputs]
            logits[[index for batch in batches for index in batch]] = np.concatenate(results)

        batches = list(equal_width_batches(windows, _BATCH, in_characters=True))
        parts = [
            batches[start : start + _BATCHES_A_PART] for start in range(0, len(batches), _BATCHES_A_PART)
        ]
        list(spread(judge, parts, is_small=len(windows) <= _FEW))
        return logits


def _starts(text: str) -> list[int]:
    # The last window is a full one: a stub of a sentence would look like junk.
    return [*range(0, len(text) - WINDOW, _STRIDE), len(text) - WINDOW]


def _pieces(text: str) -> list[Span]:
    edges = [0, *(unit.end() for unit in _UNIT.finditer(text))]
    count = max(1, min(len(edges) - 1, _MOST_PIECES))
    cuts = [edges[(len(edges) - 1) * cut // count] for cut in range(count + 1)]
    # Overlapping pairs, because the model still reads a word of which one character is blank.
    return list(zip(cuts, cuts[2:], strict=False)) or [(0, len(text))]
