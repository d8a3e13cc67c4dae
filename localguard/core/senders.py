"""Who sent a line. A danmaku names its sender by hash; comments and live chat name the uid."""

import zlib

from localguard.core.item import Item


def hash_of(uid: str) -> str:
    return f"{zlib.crc32(uid.encode(errors='replace')):x}"


def known_sender(item: Item) -> str | None:
    sender = str(item.sender)
    return None if sender in ("", "0") or item.people > 1 else sender


def is_from(item: Item, uid: str) -> bool:
    return uid != "0" and known_sender(item) == (hash_of(uid) if item.kind == "danmaku" else uid)
