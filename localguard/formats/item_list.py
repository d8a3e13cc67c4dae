"""A list of the API's own items, bare or as the body of a request."""

from typing import Any, Self

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.base import Hints
from localguard.formats.content import Content
from localguard.formats.json_lists import JsonList

# The players have `text`, `time` and `mode` too, and number the modes otherwise.
_OWN_FIELDS = ("kind", "sender", "pool", "parent", "title", "protect")


class ItemList(JsonList):
    name = Message("a JSON list of items")
    path = ("items",)
    text_key = "text"

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        document = super().recognise(content, hints)
        if (
            document is None
            or (first := next((entry for entry in document.entries() if entry.fits), None)) is None
        ):
            return document
        is_request = b'"items"' in content.read(0, first.byte_range[0])
        return document if is_request or first.value.keys() & _OWN_FIELDS else None

    @staticmethod
    def is_entry(value: Any) -> bool:
        return isinstance(value, dict) and "text" in value

    @staticmethod
    def item_of(entry: Any) -> Item | BadItem:
        return parse_item(entry)
