"""Picks the reader for a reply or a file."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from localguard.errors import BadInputError, LimitError
from localguard.formats.lines import json_items, read_lines, text_items
from localguard.formats.records import Record
from localguard.formats.segment import read_segment
from localguard.formats.xml import looks_like_xml, read_xml
from localguard.item import BadItem, Item
from localguard.limits import FILE_BYTES

_READERS = {".xml": read_xml, ".so": read_segment, ".pb": read_segment}


def read_reply(data: bytes) -> Iterator[Record]:
    return read_xml(data) if looks_like_xml(data) else read_segment(data)


def read_file(path: Path) -> bytes:
    _check_size(path.stat().st_size, str(path))
    with path.open("rb") as file:
        return read_stream(file, str(path))


def read_stream(file: BinaryIO, name: str) -> bytes:
    data = bytearray()
    while chunk := file.read(2**20):
        data += chunk
        _check_size(len(data), name)
    return bytes(data)


def file_records(data: bytes, name: str) -> list[Record] | None:
    """None for a file of lines. The content counts first, because the site serves XML as `list.so`."""
    reader = read_xml if looks_like_xml(data) else _READERS.get(Path(name).suffix.lower())
    try:
        return list(reader(data)) if reader else None
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}.") from None


def file_items(data: bytes, name: str) -> list[Item | BadItem]:
    if (records := file_records(data, name)) is not None:
        return [record.item for record in records]
    read = json_items if name.lower().endswith(".jsonl") else text_items
    return read(read_lines(io.BytesIO(data), name))


def _check_size(size: int, name: str) -> None:
    if size > FILE_BYTES:
        raise LimitError(f"{name} is larger than 1 GB, the limit for one file. Split it and try again.")
