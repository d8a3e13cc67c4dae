"""Picks the reader for a reply or a file, and feeds it the file a chunk at a time."""

import io
import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from localguard.core.errors import BadInputError, LimitError
from localguard.core.item import BadItem, Item
from localguard.core.limits import FILE_BYTES
from localguard.formats.lines import stream_json_lines, stream_text
from localguard.formats.records import Record
from localguard.formats.segment import read_segment
from localguard.formats.xml import looks_like_xml, read_xml, stream_xml

DANMAKU_SUFFIXES = (".xml", ".so", ".pb")
LINE_SUFFIXES = (".jsonl", ".txt")

_CHUNK_BYTES = 2**20
_PIPED_BYTES_IN_MEMORY = 32 * 2**20


class Source:
    """The first `size` bytes of a file, so one that is still being recorded has an end."""

    def __init__(self, file: IO[bytes], name: str, size: int) -> None:
        self._file, self.name, self.size = file, name, size
        # The content counts first, because the site serves XML as `list.so`.
        is_xml = looks_like_xml(next(self.chunks(0, size), b""))
        self._suffix = ".xml" if is_xml else Path(name).suffix.lower()

    @property
    def is_danmaku(self) -> bool:
        return self._suffix in DANMAKU_SUFFIXES

    def chunks(self, start: int, end: int) -> Iterator[bytes]:
        """Several of these may be under way at once."""
        for position in range(start, end, _CHUNK_BYTES):
            try:
                self._file.seek(position)
                chunk = self._file.read(min(_CHUNK_BYTES, end - position))
            except OSError as error:
                raise BadInputError(f"Cannot read {self.name}: {error.strerror}.") from None
            yield chunk

    def records(self) -> Iterator[Record]:
        read = _READERS.get(self._suffix, stream_text)
        try:
            yield from read(self.chunks(0, self.size))
        except BadInputError as error:
            raise BadInputError(f"{self.name}: {str(error).rstrip('.')}.") from None


@contextmanager
def source_of(file: IO[bytes], name: str) -> Iterator[Source]:
    """A pipe is drained first, so that too much of it is refused before any is judged."""
    if size := _size_on_disk(file):
        _check_size(size, name)
        yield Source(file, name, size)
        return
    with tempfile.SpooledTemporaryFile(_PIPED_BYTES_IN_MEMORY) as copy:
        while chunk := file.read(_CHUNK_BYTES):
            size += copy.write(chunk)
            _check_size(size, name)
        yield Source(copy, name, size)


def read_reply(data: bytes) -> Iterator[Record]:
    return read_xml(data) if looks_like_xml(data) else read_segment(data)


def read_file(path: Path) -> bytes:
    with path.open("rb") as file, source_of(file, str(path)) as source:
        return b"".join(source.chunks(0, source.size))


def file_items(data: bytes, name: str) -> list[Item | BadItem]:
    return [record.item for record in Source(io.BytesIO(data), name, len(data)).records()]


def _whole_segment(chunks: Iterable[bytes]) -> Iterator[Record]:
    """A segment holds six minutes of a video."""
    data = io.BytesIO()
    data.writelines(chunks)
    return read_segment(data.getvalue())


_READERS = {".xml": stream_xml, ".so": _whole_segment, ".pb": _whole_segment, ".jsonl": stream_json_lines}


def _size_on_disk(file: IO[bytes]) -> int:
    """0 unless it is an ordinary file, read from its start."""
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) and file.tell() == 0 else 0


def _check_size(size: int, name: str) -> None:
    if size > FILE_BYTES:
        raise LimitError(f"{name} is larger than 1 GB, the limit for one file. Split it and try again.")
