"""DPlayer's JSON: each entry is seconds, type, colour, author and text."""

from typing import Any

from localguard.core.item import BOTTOM_MODE, TOP_MODE, BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.json_lists import JsonList
from localguard.formats.records import number_in

_MODES = {"1": TOP_MODE, "top": TOP_MODE, "2": BOTTOM_MODE, "bottom": BOTTOM_MODE}
# What the player signs with unless its site names the viewer.
_NOBODY = ("DIYgod", "DPlayer")


class DPlayer(JsonList):
    name = Message("DPlayer's JSON")
    path = ("data",)
    text_key = 4

    @staticmethod
    def is_entry(value: Any) -> bool:
        match value:
            case [time, int() | str(), _, _, str(), *_]:
                return number_in(time) is not None
        return False

    @staticmethod
    def item_of(entry: Any) -> Item | BadItem:
        time, kind, _, author, text = entry[:5]
        # Some servers put a font size where the author belongs.
        is_named = isinstance(author, str | int) and author not in _NOBODY and not str(author).endswith("px")
        return parse_item(
            {
                "text": text,
                "time": number_in(time),
                "mode": player_mode(kind),
                "sender": author if is_named else "",
            }
        )


def player_mode(kind: Any) -> int:
    """The site's number for a type as DPlayer and ArtPlayer write it."""
    return _MODES.get(str(kind), 1)
