"""The site's replies with comments: a page, a thread, or many of either.

A hidden comment goes, unless replies to it stay or it is no list's entry. Then it keeps its place and loses
its content, as in the browser: harmless replies are never lost with it.
"""

import json
from collections.abc import Iterator
from typing import Any

from localguard.core.item import BadItem, Item, parse_item
from localguard.core.limits import LINKS
from localguard.core.messages import Message
from localguard.formats.base import Judged
from localguard.formats.content import Content
from localguard.formats.json_cursor import JsonCursor
from localguard.formats.json_lists import JsonList, Removal
from localguard.formats.records import ByteRange, Edit, Record, number_in

_STUB = json.dumps({"message": "[已屏蔽]", "members": [], "jump_url": {}}).encode()
_PINNED_FLAGS = ("is_up_top", "is_admin_top", "is_vote_top")
_PINNED_BIT = 1 << 1


class Comments(JsonList):
    name = Message("the site's comment replies")
    path = ("data", "replies")
    list_keys = ("top_replies", "hots", "comments")
    entry_keys = ("root", "top", "upper", "admin", "vote")

    @staticmethod
    def is_entry(value: Any) -> bool:
        match value:
            case {"rpid": int() | str(), "content": {"message": str()}}:
                return True
        return False

    @staticmethod
    def item_of(entry: Any, parent: str | None = None) -> Item | BadItem:
        member, content = _object(entry, "member"), entry["content"]
        level = number_in(_object(member, "level_info").get("current_level"))
        flags, attributes = _object(entry, "reply_control"), int(number_in(entry.get("attr")) or 0)
        return parse_item(
            {
                "text": content["message"],
                "id": str(entry["rpid"]),
                "kind": "comment",
                "sender": str(entry.get("mid") or member.get("mid") or ""),
                "parent": parent,
                "author": {"name": member.get("uname"), "level": level and min(max(int(level), 0), 6)},
                "pinned": bool(attributes & _PINNED_BIT) or any(map(flags.get, _PINNED_FLAGS)),
                # The other keys are words, which the site itself links to its search.
                "links": [key for key in _object(content, "jump_url") if "/" in key][:LINKS],
            }
        )

    def records(self) -> Iterator[Record]:
        """Each comment once, though a pinned one is sent twice. A reply has its thread's byte range."""
        # A parent may come after its reply.
        parents = {str(comment.get("parent")) for comment in self._comments()}
        texts = {
            name: comment["content"]["message"]
            for comment in self._comments()
            if (name := str(comment["rpid"])) in parents
        }
        seen = set()
        for entry in self.entries():
            if not entry.fits:
                yield Record(self._unfit(entry.byte_range), entry.byte_range)
            for comment in self._thread(entry.value):
                if (name := str(comment["rpid"])) not in seen:
                    seen.add(name)
                    yield Record(
                        self.item_of(comment, texts.get(str(comment.get("parent")))), entry.byte_range
                    )

    def count_edit(self, record: Record, count: int) -> None:
        """No player reads these."""

    def edits(self, judged: Judged) -> Iterator[Edit]:
        hidden = {str(record.item.id) for record, verdict in judged if verdict.hide}
        removal = Removal(self)
        for entry in self.entries():
            is_removed = entry.is_listed and self._is_gone(entry.value, hidden)
            yield from removal.of(entry.byte_range, is_removed)
            if not is_removed:
                yield from self._edits_within(entry.value, entry.byte_range, hidden)

    def _edits_within(self, comment: Any, byte_range: ByteRange, hidden: set[str]) -> Iterator[Edit]:
        if not any(str(each["rpid"]) in hidden for each in self._thread(comment)):
            return
        offset = self.value_start(byte_range)
        cursor = JsonCursor(Content.of(self.content.read(offset, byte_range[1])))
        for key in cursor.children():
            if key == "content" and str(comment["rpid"]) in hidden:
                yield Edit(offset + cursor.skip(), offset + cursor.position, _STUB)
            elif key == "replies" and cursor.peek() == "[":
                removal, previous_end = Removal(self), None
                for _ in cursor.children():
                    start, reply = previous_end or cursor.position, cursor.value()
                    previous_end, is_removed = cursor.position, self._is_gone(reply, hidden)
                    reply_range = offset + start, offset + cursor.position
                    yield from removal.of(reply_range, is_removed)
                    if not is_removed:
                        yield from self._edits_within(reply, reply_range, hidden)

    def _is_gone(self, comment: Any, hidden: set[str]) -> bool:
        return self.is_entry(comment) and all(str(each["rpid"]) in hidden for each in self._thread(comment))

    def _comments(self) -> Iterator[Any]:
        return (comment for entry in self.entries() for comment in self._thread(entry.value))

    def _thread(self, comment: Any) -> Iterator[Any]:
        waiting = [comment]
        while waiting:
            if self.is_entry(comment := waiting.pop()):
                yield comment
                if isinstance(replies := comment.get("replies"), list):
                    waiting += reversed(replies)


def _object(value: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := value.get(key), dict) else {}
