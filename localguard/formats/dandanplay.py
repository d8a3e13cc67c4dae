"""dandanplay's JSON, which Jellyfin's and mpv's danmaku plugins save too."""

import re
from collections.abc import Iterator
from typing import Any

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.base import Judged
from localguard.formats.json_cursor import JsonCursor
from localguard.formats.json_lists import JsonList
from localguard.formats.records import Edit, number_in, visible_text

# A sender from another site is marked so: [BiliBili]1a2b3c4d.
_SOURCE = re.compile(r"\[[^\]]*\]")


class Dandanplay(JsonList):
    name = Message("dandanplay's JSON")
    path = ("comments",)
    text_key = "m"

    @staticmethod
    def is_entry(value: Any) -> bool:
        return isinstance(value, dict) and isinstance(value.get("p"), str) and isinstance(value.get("m"), str)

    @staticmethod
    def item_of(entry: Any) -> Item | BadItem:
        fields = entry["p"].split(",")
        # Seconds, mode, colour and sender; or the fields of the site's XML.
        sender = fields[6] if len(fields) > 6 else fields[3] if len(fields) > 3 else ""
        mode = int(number_in(fields[1]) or 1) if len(fields) > 1 else 1
        return parse_item(
            {
                "text": visible_text(entry["m"], mode),
                "id": name if isinstance(name := entry.get("cid"), str | int) else None,
                "time": number_in(fields[0]),
                "mode": mode,
                "sender": _SOURCE.sub("", sender[:200]).strip(),
            }
        )

    def edits(self, judged: Judged) -> Iterator[Edit]:
        """`count` stands before the entries, and so waits for their verdicts."""
        hidden = 0

        def counted() -> Judged:
            nonlocal hidden
            for record, verdict in judged:
                hidden += verdict.hide
                yield record, verdict

        edits = list(super().edits(counted()))
        yield from sorted([*edits, *self._lower_count(hidden)] if hidden else edits)

    def _lower_count(self, hidden: int) -> Iterator[Edit]:
        cursor = JsonCursor(self.content, self.content.text_start)
        if cursor.peek() != "{":
            return
        for key in cursor.children():
            start = cursor.position
            if key != "count":
                # One at a time, as the list may be past the limit for one value.
                for _ in cursor.children():
                    pass
            elif type(count := cursor.value()) is int and count >= hidden:
                yield Edit(start, cursor.position, b"%d" % (count - hidden))
                return
