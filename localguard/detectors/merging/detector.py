"""Merges and thins the lines that every other detector has left on the screen."""

import time
import weakref
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain, compress
from operator import itemgetter

from localguard.core.categories import LEVELS, STRICT
from localguard.core.finding import Finding, Line, Merge
from localguard.core.item import Item, Kind
from localguard.detectors.base import Detection, Detections, Detector, Request
from localguard.detectors.merging.density import thin
from localguard.detectors.merging.screen import Placement, Screen
from localguard.detectors.streams import Streams
from localguard.text.variants import fingerprint, variant_keys

_KINDS: tuple[Kind, ...] = ("danmaku", "live")
# The site allows 100, so a longer line is art or no danmaku at all.
_MOST_CHARACTERS = 300
_REPEAT = {level: (Finding("repeat", level, "repeat"),) for level in LEVELS}
_DROPPED = {level: Detection((Finding("density", level, "density"),)) for level in LEVELS}

_Placed = Sequence[tuple[Line, Placement]]


class MergingDetector(Detector):
    """`repeat` and `density` share one memory, since no copy may be merged into a line that is dropped."""

    name = "merging"
    categories = ("repeat", "density")
    reads_findings = True

    def __init__(self) -> None:
        self._screens: Streams[Screen] = Streams(most_lines=12_000, most_lines_each=8000)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        kinds = [kind for kind in _KINDS if request.policy.calms(kind)]
        return [line for line in lines if line.item.kind in kinds and not line.item.is_art] if kinds else ()

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        detections: list[tuple[Line, Detection]] = []
        for kind in _KINDS:
            if own := [line for line in lines if line.item.kind == kind]:
                detections += self._detect(own, kind, request)
        return detections

    def _detect(self, lines: Sequence[Line], kind: Kind, request: Request) -> Detections:
        context, policy = request.context, request.policy
        repeat, density = (policy.merging_level(category, kind) for category in self.categories)
        stream = None if context.is_reply else context.stream
        now = time.time() if stream and kind == "live" else None
        detections: list[tuple[Line, Detection]] = []
        if now is None and (untimed := [line for line in lines if line.item.time is None]):
            # They count as simultaneous, and take no room.
            detections += _Batch(untimed, request, 0).arrange(Screen(kind, repeat), 0)
            lines = [line for line in lines if line.item.time is not None]
        batch = _Batch(lines, request, now or 0)
        if stream is None:
            return detections + batch.arrange(Screen(kind, repeat), density)
        # After a change of settings, a line that the screen remembers as shown may be hidden.
        basis = (policy.levels[kind], request.settings.names, weakref.ref(request.rules))
        with self._screens.using(
            f"{kind}:{stream}", lambda: Screen(kind, repeat, basis), lambda kept: kept.basis == basis
        ) as screen:
            return detections + batch.join(screen, density, is_live=kind == "live")


class _Batch:
    """One request's lines of one kind."""

    def __init__(self, lines: Sequence[Line], request: Request, now: float) -> None:
        """`now` is the time of a line that has none."""
        self._now = now
        self._hidden: list[Line] = []
        self._left_alone: list[Line] = []
        self._lines: list[Line] = []
        policy, has_viewer = request.policy, request.context.viewer is not None
        for line in lines:
            if line.findings and policy.is_hidden(line):
                self._hidden.append(line)
            elif (
                line.is_subtitle
                or line.allowed_by is not None
                or not 0 < len(line.normalised) <= _MOST_CHARACTERS
                or (has_viewer and policy.is_own(line.item))
            ):
                self._left_alone.append(line)
            else:
                self._lines.append(line)
        self._keys = cache(variant_keys)

    def arrange(self, screen: Screen, density: int) -> list[tuple[Line, Detection]]:
        """On a screen that shows nothing else."""
        timed = self._in_order(self._lines)
        if not density and screen.level < STRICT:
            timed = _with_neighbours(timed, screen.window)
        placed = [(line, screen.place(line, self._keys(line.normalised), at)) for at, line in timed]
        self._thin(placed, screen, density, is_live=False)
        return _detections(placed)

    def join(self, screen: Screen, density: int, *, is_live: bool) -> list[tuple[Line, Detection]]:
        """On a screen that earlier requests have filled, and later ones will."""
        # A count that has been told cannot be taken back, so a pending line joins when it is asked again.
        pending = [line for line in self._lines if line.is_pending]
        for line in chain(self._hidden, self._left_alone, pending):
            if earlier := screen.placements.pop(_key(line.item), None):
                _withdraw(earlier, line.item)
        known, new = [], []
        for at, line in self._in_order([line for line in self._lines if not line.is_pending]):
            earlier = screen.placements.get(key := _key(line.item))
            if earlier and (earlier[0].is_open or earlier[0].dropped_at):
                known.append((line, earlier))
            else:
                new.append((line, placement := screen.place(line, self._keys(line.normalised), at)))
                if key:
                    screen.placements[key] = placement
        self._thin(new, screen, density, is_live=is_live)
        for line, (host, level) in new:
            if not level and _key(line.item) is None:
                # No later answer could name it.
                host.is_open = False
        return _detections(known + new)

    def _in_order(self, lines: Sequence[Line]) -> list[tuple[float, Line]]:
        timed = [(self._now if line.item.time is None else line.item.time, line) for line in lines]
        timed.sort(key=itemgetter(0))
        return timed

    def _thin(self, placed: _Placed, screen: Screen, density: int, *, is_live: bool) -> None:
        if density:
            for at, _ in self._in_order(self._left_alone):
                screen.reserve(at, density)
            hosts = [(line, host) for line, (host, level) in placed if not level]
            thin(hosts, screen.occupancy, density, is_live=is_live)


def _with_neighbours(timed: list[tuple[float, Line]], seconds: float) -> list[tuple[float, Line]]:
    """Most lines are like no other within so many seconds, and need no place. Takes them in time order."""
    fingerprints = {text: fingerprint(text) for text in {line.normalised for _, line in timed}}
    last: dict[int, int] = {}
    has_neighbour = [False] * len(timed)
    for index, (at, line) in enumerate(timed):
        own = fingerprints[line.normalised]
        if own in last and at - timed[last[own]][0] <= seconds:
            has_neighbour[last[own]] = has_neighbour[index] = True
        last[own] = index
    return list(compress(timed, has_neighbour))


def _detections(placed: _Placed) -> list[tuple[Line, Detection]]:
    detections = []
    of_copies: dict[Placement, Detection] = {}
    for line, placement in placed:
        host, level = placement
        if host.dropped_at:
            detections.append((line, _DROPPED[host.dropped_at]))
        elif level:
            if (found := of_copies.get(placement)) is None:
                found = of_copies[placement] = Detection(
                    _REPEAT[level], merge=Merge(host.count, True, host.id)
                )
            detections.append((line, found))
        elif host.count > 1 and host.count > line.item.people:
            detections.append((line, Detection(merge=Merge(host.count))))
    return detections


def _key(item: Item) -> Hashable | None:
    # Files give many lines one id, such as 0.
    return None if item.id in (None, "") else (str(item.id), hash(item.text), item.time)


def _withdraw(placement: Placement, item: Item) -> None:
    """For a line that was shown or counted, and now is not."""
    host, level = placement
    if level:
        host.count -= item.people
    else:
        host.is_open = False
