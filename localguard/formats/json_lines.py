"""JSON Lines, also called NDJSON: one of the API's items a line. A bad line costs only itself."""

import json
from collections.abc import Iterator
from typing import Self

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints
from localguard.formats.content import Content
from localguard.formats.json_cursor import count_in_string
from localguard.formats.lines import first_line, in_line, lines_in
from localguard.formats.records import Edit, Record


class JsonLines(Format):
    name = Message("JSON Lines")
    suffixes = (".jsonl", ".ndjson", ".json")

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        try:
            first = json.loads(first_line(content.head))
        except (ValueError, RecursionError):
            return None
        return cls(content) if isinstance(first, dict) and "text" in first else None

    def records(self) -> Iterator[Record]:
        for line in lines_in(self.content.chunks()):
            if line.text is None:
                yield line.bad()
            elif line.text.strip():
                yield Record(_item(line.text, line.number), line.byte_range)

    def count_edit(self, record: Record, count: int) -> Edit | None:
        return count_in_string(self.content.read(*record.byte_range), record.byte_range[0], "text", count)


def _item(line: str, number: int) -> Item | BadItem:
    try:
        item = parse_item(json.loads(line))
    except (ValueError, RecursionError):
        item = BadItem(Message("not JSON; each line holds one whole object"))
    if isinstance(item, BadItem):
        item.error = in_line(number, item.error)
    return item
