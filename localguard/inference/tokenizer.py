"""Cuts text into a trimmed SentencePiece vocabulary, as `tokenizers` did in training.

That library's tables would take 26 MB for mBERT's vocabulary alone, an eighth of all that the daemon may use.
"""

import json
import math
import re
from array import array
from pathlib import Path
from typing import NamedTuple

from localguard.text.spans import Span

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
        self._ids = {piece: number for number, (piece, _) in enumerate(vocabulary)}
        self._scores = array("d", (score for _, score in vocabulary))
        # By their first two characters, the length of the longest piece.
        self._longest = {piece[:2]: len(piece) for piece in sorted(self._ids, key=len) if len(piece) > 2}
        self._unknown_score = min(self._scores) - _UNKNOWN_PENALTY
        self._bytes = [self.token_to_id(f"<0x{byte:02X}>") for byte in range(256)]
        self._first, self._last = self.token_to_id("<s>"), self.token_to_id("</s>")

    def token_to_id(self, piece: str) -> int:
        return self._ids[piece]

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
            longest = min(self._longest.get(word[start : start + 2], 2), len(word) - start)
            for end in range(start + 1, start + longest + 1):
                number = self._ids.get(word[start:end])
                if number is None and end > start + 1:
                    continue
                score = best[start] + (self._unknown_score if number is None else self._scores[number])
                if score > best[end]:
                    best[end], steps[end] = score, (start, number)

        path: list[tuple[int, int, int | None]] = []
        end = len(word)
        while end:
            start, number = steps[end]
            joins = number is None and path and path[-1][2] is None
            path.append((start, path.pop()[1] if joins else end, number))
            end = start
        return path[::-1]
