"""What the JSON formats share: finding the entries in their wrappers, and taking some out."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, ClassVar, NamedTuple, Self

from localguard.core.errors import BadInputError, LimitError
from localguard.core.item import BadItem, Item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints, Judged
from localguard.formats.content import HEAD_BYTES, Content
from localguard.formats.json_cursor import JsonCursor, count_in_string
from localguard.formats.lines import first_line
from localguard.formats.records import ByteRange, Edit, Record

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:\{\s*+\"|\[\s*+[\[{\]])")
_SEPARATOR = re.compile(rb"\s*+(?:,\s*+)?")
_DEEPEST = 6
# A file with no entry among its first values is of another format.
_VALUES_TRIED = 200


class Entry(NamedTuple):
    value: Any
    # It starts with the comma before it, if there is one.
    byte_range: ByteRange
    fits: bool
    # If not, it is an object's member, and cannot be taken out.
    is_listed: bool = True


class JsonList(Format):
    suffixes = (".json", ".jsonl", ".ndjson")
    # Where the entries usually are, and all the keys under which they are looked for.
    path: ClassVar[tuple[str, ...]]
    list_keys: ClassVar[tuple[str, ...]] = ("data", "result", "list", "danmaku", "danmakus", "danmuku")
    # Those under which one may stand alone.
    entry_keys: ClassVar[tuple[str, ...]] = ()
    text_key: ClassVar[str | int]

    @staticmethod
    @abstractmethod
    def is_entry(value: Any) -> bool: ...

    @staticmethod
    @abstractmethod
    def item_of(entry: Any) -> Item | BadItem: ...

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        if not _OPENING.match(content.head):
            return None
        document = cls(content)
        with suppress(BadInputError):
            if any(entry.fits for entry in islice(document._visit(), _VALUES_TRIED) if entry):
                return document
        return document if document._is_empty() else None

    def records(self) -> Iterator[Record]:
        for entry in self.entries():
            yield Record(
                self.item_of(entry.value) if entry.fits else self._unfit(entry.byte_range), entry.byte_range
            )

    def count_edit(self, record: Record, count: int) -> Edit | None:
        start = self.value_start(record.byte_range)
        return count_in_string(self.content.read(start, record.byte_range[1]), start, self.text_key, count)

    def edits(self, judged: Judged) -> Iterator[Edit]:
        removal = Removal(self)
        for record, verdict in judged:
            yield from removal.of(record.byte_range, verdict.hide)
            if not verdict.hide:
                yield from super().edits([(record, verdict)])

    def entries(self) -> Iterator[Entry]:
        return filter(None, self._visit())

    def value_start(self, byte_range: ByteRange) -> int:
        separator = _SEPARATOR.match(self.content.read(*byte_range))
        assert separator
        return byte_range[0] + separator.end()

    def _visit(self) -> Iterator[Entry | None]:
        """With None for each value that is passed over. A scraper may save one reply or entry a line."""
        cursor, by_line = JsonCursor(self.content, self.content.text_start), self._opens_with_entry()
        while cursor.peek():
            if by_line:
                start, value = cursor.position, cursor.value()
                cursor.peek()
                yield Entry(value, (start, cursor.position), self.is_entry(value))
            else:
                yield from self._descend(cursor, 0)

    def _descend(self, cursor: JsonCursor, depth: int) -> Iterator[Entry | None]:
        """Once a list has shown an entry, all its values are entries, and those that do not fit are bad."""
        previous_end, has_entries = 0, False
        before_the_first: list[Entry] = []
        for key in cursor.children():
            yield None
            is_listed = isinstance(key, int)
            start = previous_end if is_listed and key else cursor.position
            if has_entries:
                value = cursor.value()
                yield Entry(value, (start, cursor.position), self.is_entry(value))
            elif (is_listed or key in self.entry_keys) and (value := self._entry_at(cursor)) is not None:
                yield from before_the_first
                yield Entry(value, (start, cursor.position), True, is_listed)
                has_entries = is_listed
            elif depth < _DEEPEST and (is_listed or key in (*self.path, *self.list_keys, *self.entry_keys)):
                is_wrapper = False
                for entry in self._descend(cursor, depth + 1):
                    is_wrapper |= entry is not None
                    yield entry
                if is_listed and not is_wrapper and len(before_the_first) < _VALUES_TRIED:
                    before_the_first.append(Entry(None, (start, cursor.position), False))
            else:
                cursor.skip()
            previous_end = cursor.position

    def _entry_at(self, cursor: JsonCursor) -> Any:
        """None if it is none, and then the cursor stays."""
        start = cursor.position
        # What is too large for an entry may still hold some.
        with suppress(LimitError):
            if self.is_entry(value := cursor.value()):
                return value
        cursor.position = start
        return None

    def _opens_with_entry(self) -> bool:
        try:
            return self.is_entry(json.loads(first_line(self.content.head)))
        except (ValueError, RecursionError):
            return False

    def _is_empty(self) -> bool:
        """As for a video without danmaku."""
        try:
            value = json.loads(self.content.head)
            for key in self.path:
                value = value[key]
        except (ValueError, RecursionError, LookupError, TypeError):
            return False
        # The site writes an empty list as null, but `"data": null` comes with its errors.
        return self.content.size <= HEAD_BYTES and (value == [] or (value is None and len(self.path) > 1))

    def _unfit(self, byte_range: ByteRange) -> BadItem:
        start = self.value_start(byte_range)
        return BadItem(Message("the entry at byte {start} is not like the others", start=start))


class Removal:
    """Takes entries out of their lists, and leaves the right commas. It must be told of each, in order."""

    def __init__(self, document: JsonList) -> None:
        self._document = document
        # Where a list goes on that has lost all its entries so far.
        self._emptied_to: int | None = None

    def of(self, byte_range: ByteRange, is_removed: bool) -> Iterable[Edit]:
        start, end = byte_range
        if is_removed:
            if start == self._emptied_to or self._document.value_start(byte_range) == start:
                self._emptied_to = end
            return [Edit(start, end)]
        return [Edit(start, self._document.value_start(byte_range))] if start == self._emptied_to else []
