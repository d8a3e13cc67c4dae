"""ArtPlayer's JSON: a list of objects with text, time, mode and colour. DPlayer's may have this shape too."""

from typing import Any

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.messages import Message
from localguard.formats.dplayer import player_mode
from localguard.formats.json_lists import JsonList
from localguard.formats.records import number_in


class ArtPlayer(JsonList):
    name = Message("ArtPlayer's JSON")
    path = ()
    text_key = "text"

    @staticmethod
    def is_entry(value: Any) -> bool:
        return isinstance(value, dict) and isinstance(value.get("text"), str)

    @staticmethod
    def item_of(entry: Any) -> Item | BadItem:
        name = entry.get("id")
        return parse_item(
            {
                "text": entry["text"],
                "id": name if isinstance(name, str | int) else None,
                "time": number_in(entry.get("time")),
                "mode": player_mode(entry.get("mode", entry.get("type"))),
            }
        )
