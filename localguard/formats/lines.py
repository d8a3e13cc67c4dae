"""Lines of UTF-8 with their byte ranges, for the formats that are made of lines."""

import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem
from localguard.core.messages import Message
from localguard.formats.content import BOM
from localguard.formats.records import RECORD_BYTES, RECORD_TOO_LARGE, ByteRange, Record


class Line(NamedTuple):
    number: int
    # With its line break. None if it is too large.
    text: str | None
    # The first line's leaves out the byte order mark, which belongs to the file.
    byte_range: ByteRange

    def bad(self, cause: str = RECORD_TOO_LARGE) -> Record:
        return Record(BadItem(in_line(self.number, cause)), self.byte_range)


def in_line(number: int, cause: str | Exception) -> Message:
    return Message("line {number}: {cause}", number=number, cause=cause)


def lines_in(chunks: Iterable[bytes]) -> Iterator[Line]:
    for number, (line, (start, end)) in enumerate(_split(chunks), 1):
        if end - start > RECORD_BYTES:
            yield Line(number, None, (start, end))
            continue
        if number == 1 and line.startswith(BOM):
            line, start = line[len(BOM) :], len(BOM)
        try:
            text = line.decode()
        except UnicodeDecodeError:
            raise BadInputError(in_line(number, Message("damaged, or in another encoding"))) from None
        yield Line(number, text, (start, end))


def first_line(head: bytes) -> bytes:
    """The first that is not blank."""
    return next(iter(head.removeprefix(BOM).lstrip().splitlines()), b"")


def read_lines(file: BinaryIO, name: str) -> Iterator[str]:
    """Bare lines, blank ones too, for the files that training reads."""
    try:
        for line in io.TextIOWrapper(file, encoding="utf-8-sig"):
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise BadInputError(
            Message("{name} is not UTF-8 text. Save it as UTF-8 and try again.", name=name)
        ) from None


def _split(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, ByteRange]]:
    """Of a line that is too large, only the byte range is whole."""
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
