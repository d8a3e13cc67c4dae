"""The one interface of all formats."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple, Self

from localguard.core.errors import BadInputError
from localguard.core.verdict import Verdict
from localguard.formats.content import Content
from localguard.formats.records import Edit, Record, can_show_count, pakku_marks

Judged = Iterable[tuple[Record, Verdict]]


class UnknownFormatError(BadInputError):
    """A file that may be whole, but holds no danmaku or comments in any form that is read."""


class Hints(NamedTuple):
    """What is known of a file besides its content. It counts only where the content leaves a doubt."""

    suffix: str = ""
    # A table's text column, by heading or by number.
    column: str | None = None


class Format(ABC):
    """One file's content, unpacked and in UTF-8, as understood in one format."""

    name: ClassVar[str]
    # What such a file may be called.
    suffixes: tuple[str, ...]

    def __init__(self, content: Content) -> None:
        self.content = content

    @classmethod
    @abstractmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        """Looks at the start of the content."""

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """In the order of the file."""

    @abstractmethod
    def count_edit(self, record: Record, count: int) -> Edit | None:
        """Puts the count after the record's text. None if there is no place for it."""

    def count_edits(self, record: Record, count: int) -> list[Edit]:
        """In order: what shows the count, and what takes out the one that pakku wrote."""
        if not can_show_count(record.item) or (edit := self.count_edit(record, count)) is None:
            return []
        edits, start = [edit], record.byte_range[0]
        for mark in pakku_marks(record.item):
            before = self.content.read(start, edit.start)
            for written in (mark.encode(), json.dumps(mark)[1:-1].encode()):
                if (at := before.rfind(written)) >= 0:
                    edits.append(Edit(start + at, start + at + len(written)))
                    break
        return sorted(set(edits))

    def edits(self, judged: Judged) -> Iterator[Edit]:
        """What takes out the hidden records and shows the counts, in order. `judged` holds every record."""
        for record, verdict in judged:
            if verdict.hide:
                yield Edit(*record.byte_range)
            elif verdict.count > 1:
                yield from self.count_edits(record, verdict.count)
