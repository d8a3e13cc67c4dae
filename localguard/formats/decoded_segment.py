"""A segment's entries as downloaders save them in JSON, under the names of any of its schemas."""

from typing import Any

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.json_lists import JsonList
from localguard.formats.records import number_in, visible_text

_IDS = ("idStr", "id_str", "dmid", "id")
_MILLISECONDS = ("progress", "stime")
_SENDERS = ("midHash", "mid_hash", "uhash")


class DecodedSegment(JsonList):
    name = Message("a decoded segment")
    path = ("elems",)
    text_key = "content"

    @staticmethod
    def is_entry(value: Any) -> bool:
        """Protobuf leaves out what is zero or empty, so no one field is sure to be there."""
        if not isinstance(value, dict) or not isinstance(value.get("content", ""), str):
            return False
        marks = value.keys() & {*_MILLISECONDS, *_SENDERS, "mode"}
        return bool(marks) if "content" in value else len(marks) > 1 and "text" not in value

    @staticmethod
    def item_of(entry: Any) -> Item | BadItem:
        def first(names: tuple[str, ...]) -> Any:
            return next((entry[name] for name in names if entry.get(name) not in (None, "")), None)

        name, mode = first(_IDS), int(number_in(entry.get("mode")) or 1)
        return parse_item(
            {
                "text": visible_text(entry.get("content", ""), mode),
                # JavaScript saves a long number as an object of two halves.
                "id": str(name) if isinstance(name, str | int) else None,
                "time": (number_in(first(_MILLISECONDS)) or 0) / 1000,
                "mode": mode,
                "pool": int(number_in(entry.get("pool")) or 0),
                "sender": first(_SENDERS),
            }
        )
