"""Text with one item a line, and JSON Lines."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item, parse_item
from localguard.formats.records import RECORD_BYTES, RECORD_TOO_LARGE, ByteRange, Record


def read_lines(file: BinaryIO, name: str) -> Iterator[str]:
    """Bare lines, blank ones too, for the files that training reads."""
    try:
        for line in io.TextIOWrapper(file, encoding="utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise BadInputError(f"{name} is not UTF-8 text. Save it as UTF-8 and try again.") from None


def stream_text(chunks: Iterable[bytes]) -> Iterator[Record]:
    """A line's number is its id."""
    return _records(chunks, lambda line, number: Item(line, id=str(number)))


def stream_json_lines(chunks: Iterable[bytes]) -> Iterator[Record]:
    return _records(chunks, _json_item)


def _records(chunks: Iterable[bytes], item_of: Callable[[str, int], Item | BadItem]) -> Iterator[Record]:
    """A blank line is no item."""
    for number, (line, (start, end)) in enumerate(_lines(chunks), 1):
        if end - start > RECORD_BYTES:
            yield Record(BadItem(f"line {number}: {RECORD_TOO_LARGE}"), (start, end))
            continue
        try:
            text = line.rstrip(b"\r\n").decode("utf-8" if start else "utf-8-sig")
        except UnicodeDecodeError:
            raise BadInputError(
                f"not UTF-8 text (in line {number}). Save it as UTF-8 and try again"
            ) from None
        if text.strip():
            yield Record(item_of(text, number), (start, end))


def _lines(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, ByteRange]]:
    """Of a line that is too large, only the place is whole."""
    last, start, dropped = b"", 0, 0
    for chunk in filter(None, chunks):
        # Even a last line that looks whole waits: its CR may be half of a CRLF.
        *whole, last = (last + chunk).splitlines(keepends=True)
        for line in whole:
            end = start + dropped + len(line)
            yield line, (start, end)
            start, dropped = end, 0
        if dropped + len(last) > RECORD_BYTES:
            dropped, last = dropped + len(last) - 1, last[-1:]
    if last:
        yield last, (start, start + dropped + len(last))


def _json_item(line: str, number: int) -> Item | BadItem:
    try:
        item = parse_item(json.loads(line))
    except (ValueError, RecursionError):
        item = BadItem("not JSON; each line holds one whole object")
    if isinstance(item, BadItem):
        item.error = f"line {number}: {item.error}"
    return item
