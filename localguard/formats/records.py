"""What the readers share: items that know their place in the bytes."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from localguard.core.item import POSITIONED_MODE, BadItem, Item

ByteRange = tuple[int, int]
# What one line or element may weigh, and so how far ahead a reader ever looks.
RECORD_BYTES = 8 * 2**20
RECORD_TOO_LARGE = "larger than 8 MB, the limit for one item"
_VISIBLE_TEXT = 4


class Record(NamedTuple):
    item: Item | BadItem
    place: ByteRange


def visible_text(content: str, mode: int) -> str:
    """A positioned danmaku wraps its text in a JSON array of coordinates and effects."""
    if mode != POSITIONED_MODE or not content.lstrip().startswith("["):
        return content
    try:
        # Old editors wrote raw line breaks into the strings. A bare number is text on the screen too.
        text = json.loads(content, strict=False, parse_int=str, parse_float=str)[_VISIBLE_TEXT]
    except (ValueError, IndexError, RecursionError):
        return content
    return text if isinstance(text, str) else content


def cut(data: bytes, ranges: Iterable[ByteRange]) -> bytes:
    """`data` without the sorted `ranges`."""
    kept, position = [], 0
    for start, end in ranges:
        kept.append(data[position:start])
        position = end
    return b"".join([*kept, data[position:]])
