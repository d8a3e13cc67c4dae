"""A bounded memory of one video's or room's recent lines, for the detectors that compare lines."""

import itertools
import math
import re
from bisect import bisect_left
from typing import NamedTuple

from localguard.core.item import BOTTOM_MODE, TOP_MODE, Item

_NOT_WORDS = re.compile(r"[\W_]+")
# Enough to tell lines apart, and it bounds what a remembered line weighs.
_KEY_CHARACTERS = 100
_NOBODY = (None, "", "0", 0)


class Post(NamedTuple):
    """Sorts by time, then by arrival."""

    time: float
    serial: int
    timed: bool
    text: str
    words: str
    # None where unknown. A merged line has neither a sender nor a mode.
    sender: str | None
    mode: int | None
    people: int
    is_live: bool

    @property
    def is_pinned(self) -> bool:
        return self.timed and self.mode in (BOTTOM_MODE, TOP_MODE)


def words_of(normalised: str) -> str:
    """What 合影, 合影！ and 合影合影 have in common."""
    words = (normalised if normalised.isalnum() else _NOT_WORDS.sub("", normalised) or normalised)[
        :_KEY_CHARACTERS
    ]
    return words[: (words * 2).find(words, 1)]


def since(lines: list[Post], time: float) -> list[Post]:
    """Takes lines in time order."""
    return lines[bisect_left(lines, (time, -math.inf)) :]


class Stream:
    def __init__(self, *, repeats_by_id: bool) -> None:
        """With `repeats_by_id`, an id that comes twice is one line sent twice."""
        self._repeats_by_id = repeats_by_id
        self._serials = itertools.count()
        # Oldest first, and by `_key`.
        self._posts: dict[int, Post] = {}
        self._by_words: dict[str, list[Post]] = {}
        self._pinned: list[Post] = []

    def __len__(self) -> int:
        return len(self._posts)

    def see(self, item: Item, normalised: str, now: float | None) -> Post | None:
        """Remembers a line, if it says anything of others. `now` times a live line without a time."""
        is_live = item.kind == "live"
        time = now if item.time is None and is_live else item.time
        people = item.people
        sender = None if people > 1 or item.sender in _NOBODY else str(item.sender)[:_KEY_CHARACTERS]
        if (time is None and sender is None and people == 1) or item.kind == "comment" or item.is_art:
            return None

        serial = next(self._serials)
        key = self._key(item, serial)
        post = self._posts.pop(key, None)
        if post is None:
            text = (normalised or item.text)[:_KEY_CHARACTERS]
            words = words_of(normalised)
            mode = None if people > 1 or is_live else item.mode
            post = Post(time or 0, serial, time is not None, text, words, sender, mode, people, is_live)
            if words in self._by_words:
                self._by_words[words].append(post)
            else:
                self._by_words[words] = [post]
            if post.is_pinned:
                self._pinned.append(post)
        self._posts[key] = post
        return post

    def saying(self, words: str) -> list[Post]:
        """In time order. The list is the stream's own."""
        alike = self._by_words.get(words, [])
        alike.sort()
        return alike

    def pinned(self) -> list[Post]:
        self._pinned.sort()
        return self._pinned

    def keep_newest(self, count: int) -> None:
        """Past `count`, a fiftieth more goes, so that a busy room does not pay for this at each line."""
        if len(self) <= count:
            return
        count -= count // 50
        gone = [self._posts.pop(key) for key in list(itertools.islice(self._posts, len(self) - count))]
        serials = {post.serial for post in gone}
        self._pinned = [post for post in self._pinned if post.serial not in serials]
        for words in {post.words for post in gone}:
            if left := [post for post in self._by_words.pop(words) if post.serial not in serials]:
                self._by_words[words] = left

    def _key(self, item: Item, serial: int) -> int:
        """A 64-bit hash, which weighs half of what its parts would."""
        is_named = self._repeats_by_id and item.id not in _NOBODY
        return hash((str(item.id), item.text)) if is_named else serial
