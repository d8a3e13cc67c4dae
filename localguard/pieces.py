"""Cuts text into a trimmed SentencePiece vocabulary, as `tokenizers` did in training.

That library's tables would take 26 MB for mBERT's vocabulary alone, an eighth of all that the daemon may use.
"""

import json
import math
import re
from pathlib import Path
from typing import NamedTuple

from localguard.text import Span

_WORD_START = "▁"
# Unicode's white space, which is Python's without the four separators. A typed ▁ starts a word too.
_SPACE = r"\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_WORD = re.compile(f"[^{_SPACE}][^{_SPACE}{_WORD_START}]*")
_UNKNOWN_PENALTY = 10


class Encoding(NamedTuple):
    # Both with the two tokens that mark the ends.
    ids: list[int]
    offsets: list[Span]


class Pieces:
    def __init__(self, path: Path) -> None:
        vocabulary = json.loads(path.read_bytes())["model"]["vocab"]
        # A piece's beginnings are keys too, so that a search knows when to stop.
        self._ids: dict[str, int | None] = {
            piece[:end]: None for piece, _ in vocabulary for end in range(1, len(piece))
        }
        self._ids |= {piece: number for number, (piece, _) in enumerate(vocabulary)}
        self._scores = [score for _, score in vocabulary]
        self._unknown_score = min(self._scores) - _UNKNOWN_PENALTY
        self._bytes = [self.token_to_id(f"<0x{byte:02X}>") for byte in range(256)]
        self._first, self._last = self.token_to_id("<s>"), self.token_to_id("</s>")

    def token_to_id(self, piece: str) -> int:
        if (number := self._ids.get(piece)) is None:
            raise LookupError(f"the vocabulary lacks {piece}")
        return number

    def encode(self, text: str) -> Encoding:
        ids, offsets = [self._first], [(0, 0)]
        for match in _WORD.finditer(text):
            word = _WORD_START + match[0].removeprefix(_WORD_START)
            origin = match.end() - len(word)
            for start, end, number in self._likeliest(word):
                tokens = (
                    [self._bytes[byte] for byte in word[start:end].encode()] if number is None else [number]
                )
                ids += tokens
                # A ▁ that was not typed stands on the word's first character.
                low = max(origin + start, match.start())
                offsets += [(low, max(origin + end, low + 1))] * len(tokens)
        return Encoding([*ids, self._last], [*offsets, (0, 0)])

    def _likeliest(self, word: str) -> list[tuple[int, int, int | None]]:
        """Viterbi's path: each piece's start, end and id. A run of unknown characters has no id."""
        best = [0.0] + [-math.inf] * len(word)
        steps: list[tuple[int, int | None]] = [(0, None)] * len(best)
        for start in range(len(word)):
            end = start + 1
            if self._ids.get(word[start]) is None and best[start] + self._unknown_score > best[end]:
                best[end], steps[end] = best[start] + self._unknown_score, (start, None)
            while end <= len(word) and (piece := word[start:end]) in self._ids:
                number = self._ids[piece]
                if number is not None and best[start] + self._scores[number] > best[end]:
                    best[end], steps[end] = best[start] + self._scores[number], (start, number)
                end += 1

        path: list[tuple[int, int, int | None]] = []
        end = len(word)
        while end:
            start, number = steps[end]
            joins = number is None and path and path[-1][2] is None
            path.append((start, path.pop()[1] if joins else end, number))
            end = start
        return path[::-1]
