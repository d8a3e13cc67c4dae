"""Runs the distilled XLM-R."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.opinion import POLARITIES, Opinion, Polarity
from localguard.detectors.opinion.graph import POLARITY, Graph
from localguard.detectors.opinion.passages import NAME, Passage, passages, spell
from localguard.inference.device import CPU, Device, Session
from localguard.inference.tokenizer import Tokenizer
from localguard.text.normalisation import own_words
from localguard.text.spans import Span

_LONG_TEXT = 64
_MOST_SENTENCES = 8
_SENTENCE = re.compile(r"[^。！？!?\n]+")


class OpinionModel:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self._tokenizer = Tokenizer(folder)
        self._session = Session(folder / "model.onnx", device)
        self._name = self._tokenizer.token_to_id(NAME)
        # A damaged file shows now, and not in a request.
        self.opinions("好")

    def opinions(self, text: str) -> list[Opinion]:
        return [
            opinion
            for passage in passages(self._tokenizer, spell(text))
            for opinion in Graph(text, passage.spans, self._logits(passage)).opinions()
        ]

    def sniping_at(self, text: str, kind: str, names: Sequence[Span]) -> tuple[float, Opinion | None]:
        """The likeliest negative opinion of the one name that stands at `names`, with its score."""
        whole = own_words(text, kind)
        parts = [whole]
        # The model learned from short lines, so in a long one each sentence is read alone too.
        if len(text) > _LONG_TEXT:
            sentences = (sentence.span() for sentence in _SENTENCE.finditer(text, *whole))
            naming = [(low, high) for low, high in sentences if any(low <= at < high for at, _ in names)]
            parts += naming[:_MOST_SENTENCES]
        candidates = [
            Graph(text, passage.spans, self._logits(passage)).sniping_at(names)
            for part in dict.fromkeys(parts)
            for passage in passages(self._tokenizer, spell(text, names, part))
            if self._name in passage.tokens and _says_more(text, passage, names)
        ]
        return max(candidates, key=lambda candidate: candidate[0]) if candidates else (0, None)

    def tone(self, text: str) -> Polarity:
        """The whole text's polarity, which the root's arc to itself holds."""
        votes = sum(self._logits(each)[0, 0, POLARITY] for each in passages(self._tokenizer, spell(text)))
        return POLARITIES[np.argmax(votes)]

    def _logits(self, passage: Passage) -> NDArray[np.float32]:
        """One at a time: int8 scales come from the whole batch, so its mates would move its score."""
        tokens = np.array([passage.tokens], dtype=np.int64)
        return self._session.run(None, {"tokens": tokens, "mask": np.ones_like(tokens)})[0][0]


def _says_more(text: str, passage: Passage, names: Sequence[Span]) -> bool:
    """A chant of the name holds no opinion, though the model may find one in it."""
    others = set("".join(text[start:end] for start, end in passage.spans)) - set(text[slice(*names[0])])
    return any(unicodedata.category(character)[0] not in "PZ" for character in others)
