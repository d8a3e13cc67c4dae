"""The ways into this package: a file or a pipe, bytes, and the player's replies."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from localguard.core.item import BadItem, Item
from localguard.formats.content import CHUNK_BYTES, Content
from localguard.formats.records import Edit, Record
from localguard.formats.segment import Segment, read_segment
from localguard.formats.source import Source, check_size, naming, spooled
from localguard.formats.xml import Xml, looks_like_xml, read_xml


@contextmanager
def source_of(file: IO[bytes], name: str, column: str | None = None) -> Iterator[Source]:
    """A pipe is drained first, so that too much of it is refused before any is judged."""
    with ExitStack() as cleanup:
        size = _size_on_disk(file)
        with naming(name):
            saved = Content(file, size) if size else spooled(_drained(file), cleanup)
        yield Source(saved, name, column, cleanup)


def read_file(path: Path) -> bytes:
    with naming(str(path)):
        check_size(path.stat().st_size)
    return path.read_bytes()


def file_items(data: bytes, name: str) -> list[Item | BadItem]:
    with ExitStack() as cleanup:
        return [record.item for record in Source(Content.of(data), name, None, cleanup).records()]


def read_reply(data: bytes) -> Iterator[Record]:
    return read_xml(data) if looks_like_xml(data) else read_segment(data)


def count_edits(reply: bytes, counts: Iterable[tuple[Record, int]]) -> list[Edit]:
    """What shows ` ×12` after each of these records of `read_reply`, unless its text cannot take it."""
    form = (Xml if looks_like_xml(reply) else Segment)(Content.of(reply))
    return [edit for record, count in counts for edit in form.count_edits(record, count)]


def _drained(pipe: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while chunk := pipe.read(CHUNK_BYTES):
        check_size(size := size + len(chunk))
        yield chunk


def _size_on_disk(file: IO[bytes]) -> int:
    """0 unless it is an ordinary file, read from its start."""
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) and file.tell() == 0 else 0
