"""What the formats share: items that know their byte range, and edits to the bytes."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from localguard.core.item import POSITIONED_MODE, SCRIPT_MODES, BadItem, Item
from localguard.core.messages import Message
from localguard.text.normalisation import merged_count, own_words

ByteRange = tuple[int, int]
# What one line or element may weigh, and so how far ahead a reader ever looks.
RECORD_BYTES = 8 * 2**20
RECORD_TOO_LARGE = Message("larger than 8 MB, the limit for one item")
_VISIBLE_TEXT = 4
# Old editors wrote raw line breaks into the strings. A bare number is text on the screen too.
_POSITIONED = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_VALUE = r'(?:"[^"\\]*+"|[-.\d]++|true|false)'
_USUAL_POSITIONED = re.compile(rf'\[(?:{_VALUE},){{{_VISIBLE_TEXT}}}"([^"\\]*+)"(?:,{_VALUE})*+\]')


class Record(NamedTuple):
    item: Item | BadItem
    byte_range: ByteRange


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes = b""


def count_mark(count: int) -> bytes:
    return f" ×{count}".encode()


def can_show_count(item: Item | BadItem) -> bool:
    """The text of a positioned or scripted danmaku is code, which a mark would break."""
    return isinstance(item, Item) and item.mode != POSITIONED_MODE and item.mode not in SCRIPT_MODES


def pakku_marks(item: Item | BadItem) -> list[str]:
    """The counts that its text already shows. Ours includes them, and so takes their place."""
    if isinstance(item, BadItem) or item.kind != "danmaku" or merged_count(item.text) == 1:
        return []
    start, end = own_words(item.text)
    return [mark for mark in (item.text[:start], item.text[end:]) if mark]


def visible_text(content: str, mode: int) -> str:
    """A positioned danmaku wraps its text in a JSON array of coordinates and effects."""
    if mode != POSITIONED_MODE:
        return content
    # Danmaku art has tens of thousands, most with nothing escaped.
    if usual := _USUAL_POSITIONED.fullmatch(content):
        return usual[1]
    if not content.lstrip().startswith("["):
        return content
    try:
        text = _POSITIONED.decode(content)[_VISIBLE_TEXT]
    except (ValueError, IndexError, RecursionError):
        return content
    return text if isinstance(text, str) else content


def number_in(field: Any) -> float | None:
    try:
        value = float(field)
    except (ValueError, TypeError, OverflowError):
        return None
    return value if math.isfinite(value) else None


def edited(data: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    """`data` with the sorted `edits` made."""
    pieces: list[bytes] = []
    position = 0
    for start, end, replacement in edits:
        pieces += data[position:start], replacement
        position = end
    return b"".join([*pieces, data[position:]])


def cut(data: bytes, ranges: Iterable[ByteRange]) -> bytes:
    """`data` without the sorted `ranges`."""
    return edited(data, (Edit(*byte_range) for byte_range in ranges))
