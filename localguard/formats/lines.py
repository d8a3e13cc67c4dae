"""Text with one item a line, and JSON Lines."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from localguard.errors import BadInputError
from localguard.item import BadItem, Item, parse_item


def read_lines(file: BinaryIO, name: str) -> Iterator[str]:
    try:
        for line in io.TextIOWrapper(file, encoding="utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise BadInputError(f"{name} is not UTF-8 text. Save it as UTF-8 and try again.") from None


def text_items(lines: Iterable[str]) -> list[Item | BadItem]:
    """A line's number is its id. A blank line is no item."""
    return [Item(line, id=str(number)) for number, line in enumerate(lines, 1) if line.strip()]


def json_items(lines: Iterable[str]) -> list[Item | BadItem]:
    return [_json_item(line, number) for number, line in enumerate(lines, 1) if line.strip()]


def _json_item(line: str, number: int) -> Item | BadItem:
    try:
        item = parse_item(json.loads(line))
    except (ValueError, RecursionError):
        item = BadItem("not JSON; each line holds one whole object")
    if isinstance(item, BadItem):
        item.error = f"line {number}: {item.error}"
    return item
