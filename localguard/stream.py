"""A bounded memory of one video's or room's recent lines, for the detectors that compare lines."""

import itertools
import re
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from localguard.item import BOTTOM_MODE, TOP_MODE, Item
from localguard.text import merged_count

_NOT_WORDS = re.compile(r"[\W_]+")
# Enough to tell lines apart, and it bounds what a remembered line weighs.
_KEY_CHARACTERS = 100
_NOBODY = ("", "0")
# The site allows 100 in an ordinary danmaku; only art is longer.
_KEPT_CHARACTERS = 200


class Sighting(NamedTuple):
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
    words = (_NOT_WORDS.sub("", normalised) or normalised)[:_KEY_CHARACTERS]
    return words[: (words * 2).find(words, 1)]


class Stream:
    def __init__(self, *, repeats_by_id: bool) -> None:
        """With `repeats_by_id`, an id that comes twice is one line sent twice."""
        self._repeats_by_id = repeats_by_id
        self._serials = itertools.count()
        self._sightings: OrderedDict[Hashable, Sighting] = OrderedDict()
        self._by_words: dict[str, dict[int, Sighting]] = {}
        self._pinned: dict[int, Sighting] = {}
        self._lines: OrderedDict[Hashable, Item] = OrderedDict()

    def __len__(self) -> int:
        return max(len(self._sightings), len(self._lines))

    def keep(self, items: Iterable[Item]) -> None:
        """Holds the lines as they were sent, so that a rule can be tried on them."""
        for item in items:
            if item.kind != "comment":
                text = item.text[:_KEPT_CHARACTERS]
                is_named = item.id is not None and str(item.id) not in _NOBODY
                key = (str(item.id), text) if is_named else next(self._serials)
                is_small = len(item.text) <= _KEPT_CHARACTERS and not item.protect
                self._lines[key] = item if is_small else replace(item, text=text, protect=())

    def lines(self) -> list[Item]:
        return list(self._lines.values())

    def see(self, item: Item, normalised: str, words: str, now: float | None) -> Sighting | None:
        """Remembers a line, if it says anything of others. `now` times a live line without a time."""
        if item.kind == "comment" or item.is_craft:
            return None
        time = now if item.time is None and item.kind == "live" else item.time
        people = max(item.count, merged_count(item.text))
        sender = None if people > 1 or str(item.sender) in _NOBODY else str(item.sender)[:_KEY_CHARACTERS]
        if time is None and sender is None and people == 1:
            return None

        serial, text = next(self._serials), (normalised or item.text)[:_KEY_CHARACTERS]
        name = "" if item.id is None else str(item.id)[:_KEY_CHARACTERS]
        key = (name, text) if self._repeats_by_id and name not in _NOBODY else serial
        if key in self._sightings:
            self._sightings.move_to_end(key)
            return self._sightings[key]

        mode = item.mode if people == 1 and item.kind == "danmaku" else None
        sighting = Sighting(
            time or 0, serial, time is not None, text, words, sender, mode, people, item.kind == "live"
        )
        self._sightings[key] = sighting
        self._by_words.setdefault(words, {})[serial] = sighting
        if sighting.is_pinned:
            self._pinned[serial] = sighting
        return sighting

    def saying(self, words: str) -> list[Sighting]:
        return sorted(self._by_words.get(words, {}).values())

    def pinned(self) -> list[Sighting]:
        return sorted(self._pinned.values())

    def keep_newest(self, count: int) -> None:
        while len(self._lines) > count:
            self._lines.popitem(last=False)
        while len(self._sightings) > count:
            _, oldest = self._sightings.popitem(last=False)
            self._pinned.pop(oldest.serial, None)
            alike = self._by_words[oldest.words]
            del alike[oldest.serial]
            if not alike:
                del self._by_words[oldest.words]


class Streams:
    """The streams of the open tabs. The one that has been quiet longest is forgotten first."""

    def __init__(
        self, most_streams: int = 32, most_lines: int = 80_000, most_lines_each: int = 40_000
    ) -> None:
        self._most_streams, self._most_lines, self._most_lines_each = (
            most_streams,
            most_lines,
            most_lines_each,
        )
        self._streams: OrderedDict[str, Stream] = OrderedDict()

    def open(self, name: str) -> Stream:
        if name not in self._streams:
            self._streams[name] = Stream(repeats_by_id=True)
        self._streams.move_to_end(name)
        return self._streams[name]

    def lines(self, name: str) -> list[Item]:
        return self._streams[name].lines() if name in self._streams else []

    def trim(self) -> None:
        streams = self._streams.values()
        for stream in streams:
            stream.keep_newest(self._most_lines_each)
        while len(self._streams) > self._most_streams or sum(map(len, streams)) > self._most_lines:
            self._streams.popitem(last=False)
