"""A bounded memory of one video's or room's recent lines, for the detectors that compare lines."""

import itertools
import math
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from localguard.core.finding import Line
from localguard.core.item import BOTTOM_MODE, TOP_MODE

_NOT_WORDS = re.compile(r"[\W_]+")
# Enough to tell lines apart, and it bounds what a remembered line weighs.
_KEY_CHARACTERS = 100
_NOBODY = frozenset({None, "", "0", 0})
_PINNED_MODES = (BOTTOM_MODE, TOP_MODE)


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
        return self.timed and self.mode in _PINNED_MODES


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
        # Oldest first. A named line's key is a 64-bit hash, which weighs half of what its parts would.
        self._posts: dict[int, Post] = {}
        self._by_words: dict[str, list[Post]] = {}
        self._pinned: list[Post] = []

    def __len__(self) -> int:
        return len(self._posts)

    def see(self, lines: Iterable[Line], now: float | None) -> list[Post | None]:
        """Remembers the lines that say anything of others. `now` times a live line without a time."""
        posts: list[Post | None] = []
        words_in = cache(words_of)
        for line, serial in zip(lines, self._serials, strict=False):
            item = line.item
            is_live, people = item.kind == "live", item.people
            time = now if item.time is None and is_live else item.time
            sender = None if people > 1 or item.sender in _NOBODY else str(item.sender)[:_KEY_CHARACTERS]
            if time is None and sender is None and people == 1:
                posts.append(None)
                continue
            is_named = self._repeats_by_id and item.id not in _NOBODY
            key = hash((str(item.id), item.text)) if is_named else serial
            post = self._posts.pop(key, None)
            if post is None:
                text, words = (line.normalised or item.text)[:_KEY_CHARACTERS], words_in(line.normalised)
                mode = None if people > 1 or is_live else item.mode
                post = Post(time or 0, serial, time is not None, text, words, sender, mode, people, is_live)
                self._by_words.setdefault(words, []).append(post)
                if mode in _PINNED_MODES and post.timed:
                    self._pinned.append(post)
            self._posts[key] = post
            posts.append(post)
        return posts

    def repeated(self, all_words: Iterable[str]) -> dict[str, list[Post]]:
        """For the words said more than once, their lines in time order. The lists are the stream's own."""
        found = {}
        for words in all_words:
            alike = self._by_words.get(words)
            if alike and (len(alike) > 1 or alike[0].people > 1):
                alike.sort()
                found[words] = alike
        return found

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
