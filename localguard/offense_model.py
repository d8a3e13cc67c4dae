"""Runs the distilled mBERT."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from localguard.runtime import open_session, worker_count

# The model's outputs: two logits, and a degree from -1 to 1.
OFFENSIVE, ABUSE, SEVERITY = range(3)
# Tokens, without the two that mark the ends.
WINDOW = 78
_STRIDE = 56


class OffenseModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        self._session = open_session(folder / "model.onnx")
        self._workers = ThreadPoolExecutor(worker_count())

    def outputs(self, spellings: Sequence[str]) -> NDArray[np.float32]:
        """[texts, 3]. A long text scores as its worst window."""
        # A single live line does not queue behind another tab's segment.
        each = map if len(spellings) == 1 else self._workers.map
        return np.array(list(each(self._judge, spellings)), dtype=np.float32).reshape(-1, 3)

    def _judge(self, spelling: str) -> NDArray[np.float32]:
        first, *tokens, last = self._tokenizer.encode(spelling).ids
        starts = [*range(0, len(tokens) - WINDOW, _STRIDE), max(0, len(tokens) - WINDOW)]
        return np.max([self._run([first, *tokens[start : start + WINDOW], last]) for start in starts], axis=0)

    def _run(self, window: list[int]) -> NDArray[np.float32]:
        """One at a time: int8 scales come from the whole batch, so its mates would move its score."""
        tokens = np.array([window], dtype=np.int64)
        return self._session.run(None, {"input_ids": tokens, "attention_mask": np.ones_like(tokens)})[0][0]
