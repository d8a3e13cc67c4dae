"""What one video or room shows: which line stands for which, across requests."""

from collections.abc import Hashable

from localguard.core.categories import BALANCED, GENTLE, STRICT
from localguard.core.finding import Line
from localguard.core.item import Kind
from localguard.detectors.merging.chants import Chant, Chants, Host
from localguard.detectors.merging.density import Occupancy
from localguard.text.variants import Keys, gist, variant_keys

# The usual window, and the strict level's. A live line soon leaves the screen, and its count with it.
_SECONDS = {"danmaku": (20, 60), "live": (10, 20)}
# The gentle level keeps so many copies of a chant.
_FIRST_FEW = 3


# The line that stands for one, and the lowest level at which it is a copy: 0 for the host itself.
Placement = tuple[Host, int]


class Screen:
    def __init__(self, kind: Kind, level: int, basis: object = None) -> None:
        """`level` is that of `repeat`. `basis` stands for all else that decides which lines are shown."""
        self.level, self.basis = level, basis
        self.occupancy = Occupancy()
        # Oldest first. With it, a line that is asked about again counts once.
        self.placements: dict[Hashable, Placement] = {}
        self.window = _SECONDS[kind][0]
        self._chants, self._gists = map(Chants, _SECONDS[kind])
        self._placed = 0

    def __len__(self) -> int:
        return self._placed

    def place(self, line: Line, keys: Keys, time: float) -> Placement:
        """Takes the `variant_keys` of its text. Each level merges all that the one before it does."""
        self._placed += 1
        text, name, people = line.normalised, line.item.id, line.item.people
        if not self.level:
            return Host(name, time, people), 0
        chant = self._chants.find(text, keys, time)
        if chant and chant.host.is_open:
            chant.lines += 1
            if chant.lines <= _FIRST_FEW and self.level == GENTLE:
                chant.host = Host(name, time, people)
                return chant.host, 0
            chant.host.count += people
            return chant.host, BALANCED if chant.lines <= _FIRST_FEW else GENTLE

        unheard = chant.host.unheard + chant.host.count if chant and chant.host.dropped_at else 0
        host, level = Host(name, time, people, unheard), 0
        if self.level == STRICT:
            words = gist(text)
            own_keys = keys if words == text else variant_keys(words)
            near = self._gists.find(words, own_keys, time)
            if near and near.host.is_open:
                host, level = near.host, STRICT
                host.count += people
            else:
                self._gists.add(Chant(words, time, host, own_keys))
        self._chants.add(Chant(text, time, host, keys))
        return host, level

    def reserve(self, time: float, density: int) -> None:
        """Takes room for a line that is shown whatever the cap."""
        self._placed += 1
        self.occupancy.take(time, density)

    def keep_newest(self, count: int) -> None:
        """Past `count`, a quarter more goes, so that a busy room seldom pays for this."""
        if len(self) > count:
            self._placed = count = count * 3 // 4
            self.placements = dict(list(self.placements.items())[-count:])
            for part in (self._chants, self._gists, self.occupancy):
                part.keep_newest(count)
