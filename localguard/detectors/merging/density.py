"""Caps the lines that are on screen at once."""

import math
from collections import Counter
from collections.abc import Sequence

from localguard.core.categories import BALANCED, GENTLE, LEARNED, LEVELS, STRICT
from localguard.core.finding import Line
from localguard.detectors.merging.chants import Host

CAPS = {GENTLE: 60, BALANCED: 35, STRICT: 15}
# About how long a line takes to cross the player.
SECONDS_ON_SCREEN = 8

_JUNK = LEARNED.index("junk")
_TELLING_LETTERS = 16
_MANY_LIKES, _MANY_PEOPLE = 10, 5
# More than any other line is worth.
_KEPT = 100
# Where lines arrive one by one, the least informative may fill only this much, to leave room for better ones.
_LEAST_SHARE = 0.5


class Occupancy:
    """How many lines are on screen in each second, at each level."""

    def __init__(self) -> None:
        self._counts: dict[int, dict[int, int]] = {level: {} for level in LEVELS}

    def take(self, time: float, level: int, share: float = math.inf) -> int:
        """Takes room for a line, up to `share` of the cap. Gives the lowest level that has none, or 0."""
        seconds = range(math.floor(time), math.floor(time) + SECONDS_ON_SCREEN + 1)
        for each in LEVELS[:level]:
            counts = self._counts[each]
            taken = [counts.get(second, 0) + 1 for second in seconds]
            if max(taken) > CAPS[each] * share:
                return each
            counts.update(zip(seconds, taken, strict=True))
        return 0

    def keep_newest(self, seconds: int) -> None:
        self._counts = {level: dict(list(own.items())[-seconds:]) for level, own in self._counts.items()}


def thin(hosts: Sequence[tuple[Line, Host]], occupancy: Occupancy, level: int, *, is_live: bool) -> None:
    """Gives room to the most informative first, and marks the hosts that find none."""
    uses = Counter(line.normalised for line, _ in hosts)
    worths = [_worth(line, host.count + host.unheard, uses[line.normalised]) for line, host in hosts]
    for worth, (_, host) in sorted(zip(worths, hosts, strict=True), key=lambda pair: -pair[0]):
        share = min(_LEAST_SHARE + worth * (1 - _LEAST_SHARE), 1) if is_live else 1
        host.dropped_at = occupancy.take(host.time, level, share)
        host.is_open = not host.dropped_at


def _worth(line: Line, people: int, uses: int) -> float:
    """Up to 1 for its words, and more for the people behind them. A text that fits anywhere says little."""
    item = line.item
    letters = min(len(set(filter(str.isalnum, line.normalised))) / _TELLING_LETTERS, 1)
    words = letters * (1 - line.scores[_JUNK] if line.scores else 1) / (1 + math.log2(uses) / 4)
    is_kept = item.high_liked or item.likes >= _MANY_LIKES or people >= _MANY_PEOPLE
    return words + math.log2(people + item.likes) / 4 + _KEPT * is_kept
