"""Who sent a line. A danmaku names its sender by hash; comments and live chat name the uid."""

import zlib
from collections import defaultdict
from collections.abc import Iterable

from localguard.core.item import Item
from localguard.core.rule import Rule


def hash_of(uid: str) -> str:
    return f"{zlib.crc32(uid.encode(errors='replace')):x}"


def known_sender(item: Item) -> str | None:
    sender = str(item.sender)
    return None if sender in ("", "0") or item.people > 1 else sender


def is_from(item: Item, uid: str) -> bool:
    return uid != "0" and known_sender(item) == (hash_of(uid) if item.kind == "danmaku" else uid)


class Senders:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_sender: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in rules:
            if rule.type == "sender":
                self._by_sender["hash", rule.pattern].append(rule)
            elif rule.type == "user":
                self._by_sender["uid", rule.pattern].append(rule)
                self._by_sender["hashed uid", hash_of(rule.pattern)].append(rule)

    def naming(self, item: Item) -> list[Rule]:
        if not self._by_sender or (sender := known_sender(item)) is None:
            return []
        # Hashes collide, so a uid is compared as a uid wherever the site gives one.
        if item.kind == "danmaku":
            keys = (("hash", sender), ("hashed uid", sender))
        else:
            keys = (("uid", sender), ("hash", hash_of(sender)))
        return [rule for key in keys for rule in self._by_sender.get(key, ()) if item.kind in rule.surfaces]
