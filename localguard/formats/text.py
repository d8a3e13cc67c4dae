"""Plain text with one danmaku a line. A line's number is its id."""

from collections.abc import Iterator
from typing import Self

from localguard.core.item import Item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints
from localguard.formats.content import Content
from localguard.formats.lines import lines_in
from localguard.formats.records import Edit, Record, count_mark
from localguard.formats.unknown import FOREIGN_SUFFIXES, kind_of

# A file of such a name that fits no other format is damaged, or an error page.
_MARKUP_SUFFIXES = (".xml", ".ass", ".ssa", ".json", *FOREIGN_SUFFIXES)


class PlainText(Format):
    name = Message("plain text")
    suffixes = (".txt",)

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        return None if hints.suffix in _MARKUP_SUFFIXES or kind_of(content.head) else cls(content)

    def records(self) -> Iterator[Record]:
        for line in lines_in(self.content.chunks()):
            if line.text is None:
                yield line.bad()
            elif line.text.strip():
                yield Record(Item(line.text.rstrip("\r\n"), id=str(line.number)), line.byte_range)

    def count_edit(self, record: Record, count: int) -> Edit:
        return count_at_line_end(self.content, record, count)


def count_at_line_end(content: Content, record: Record, count: int) -> Edit:
    end = record.byte_range[0] + len(content.read(*record.byte_range).rstrip(b"\r\n"))
    return Edit(end, end, count_mark(count))
