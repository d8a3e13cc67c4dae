"""Finds the earlier line that a new one repeats, in a time that does not grow with the video."""

from bisect import bisect_right, insort
from dataclasses import dataclass
from operator import attrgetter

from localguard.text.variants import Keys, are_variants, may_be_variants

# How many lines under one key are compared with a new one.
_CANDIDATES = 8
_TIME = attrgetter("time")


@dataclass(slots=True, eq=False)
class Host:
    """A line that is shown, and stands for its copies."""

    id: str | int | None
    time: float
    count: int
    # How many people said it before, whose lines `density` dropped.
    unheard: int = 0
    # The level at which `density` drops it.
    dropped_at: int = 0
    # Whether it can take further copies.
    is_open: bool = True


@dataclass(slots=True, eq=False)
class Chant:
    """A text, and the copies that come within a window of it."""

    text: str
    time: float
    host: Host
    keys: Keys
    lines: int = 1


class Chants:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._all: list[Chant] = []
        # The last chant that each text has joined.
        self._by_text: dict[str, Chant] = {}
        # Each list is in time order.
        self._by_key: dict[str | int, list[Chant]] = {}

    def find(self, text: str, keys: Keys, time: float) -> Chant | None:
        """One whose host is open, if there is such. It may be later than `time`, if it arrived first."""
        known = self._by_text.get(text)
        if known and known.host.is_open and abs(time - known.time) <= self._seconds:
            return known
        closed = None
        for key in keys:
            if chants := self._by_key.get(key):
                end, latest = len(chants), time + self._seconds
                if chants[-1].time > latest:
                    end = bisect_right(chants, latest, key=_TIME)
                for chant in reversed(chants[max(end - _CANDIDATES, 0) : end]):
                    if time - chant.time > self._seconds:
                        break
                    if chant.text == text or (
                        may_be_variants(keys[0], chant.keys[0]) and are_variants(text, chant.text)
                    ):
                        if chant.host.is_open:
                            self._by_text[text] = chant
                            return chant
                        closed = closed or chant
        return closed

    def add(self, chant: Chant) -> None:
        self._all.append(chant)
        self._by_text[chant.text] = chant
        for key in chant.keys:
            if (chants := self._by_key.get(key)) is None:
                self._by_key[key] = [chant]
            elif chants[-1].time <= chant.time:
                chants.append(chant)
            else:
                insort(chants, chant, key=_TIME)

    def keep_newest(self, count: int) -> None:
        kept = self._all[-count:]
        self._all, self._by_text, self._by_key = [], {}, {}
        for chant in kept:
            self.add(chant)
