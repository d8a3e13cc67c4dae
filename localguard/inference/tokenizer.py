"""The transformers' tokenizer: SentencePiece, with the marks for a text's two ends."""

from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from localguard.text.spans import Span

TOKENIZER_FILE = "tokenizer.model"
# SentencePiece parts words at plain spaces only.
_AS_SPACES = dict.fromkeys(map(ord, "\t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u3000"), " ")


class Encoding(NamedTuple):
    # Both with the two tokens that mark the ends.
    ids: list[int]
    offsets: list[Span]


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / TOKENIZER_FILE).read_bytes())
        self._first, self._last = self._pieces.bos_id(), self._pieces.eos_id()

    def token_to_id(self, piece: str) -> int:
        return self._pieces.piece_to_id(piece)

    def ids(self, text: str) -> list[int]:
        return [self._first, *self._pieces.encode(text.translate(_AS_SPACES)), self._last]

    def encode(self, text: str) -> Encoding:
        text = text.translate(_AS_SPACES)
        encoded = self._pieces.encode(text, return_type="offset_mapping")
        starts = [end - len(text[start:end].lstrip(" ")) for start, end in encoded["offsets"]]
        # A word's opening mark and a character's first bytes take no room, and stand on that character.
        offsets = [
            (start, max(end, start + 1)) for start, (_, end) in zip(starts, encoded["offsets"], strict=True)
        ]
        return Encoding([self._first, *encoded["ids"], self._last], [(0, 0), *offsets, (0, 0)])
