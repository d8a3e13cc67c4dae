"""Merges and thins the lines that every other detector has left on the screen."""

import time
import weakref
from collections.abc import Hashable, Iterator, Sequence
from operator import itemgetter

from localguard.core.categories import LEVELS
from localguard.core.finding import Finding, Line, Merge
from localguard.core.item import Item, Kind
from localguard.detectors.base import Detection, Detections, Detector, Request
from localguard.detectors.merging.density import thin
from localguard.detectors.merging.screen import Placement, Screen
from localguard.detectors.streams import Streams

_KINDS: tuple[Kind, ...] = ("danmaku", "live")
# The site allows 100, so a longer line is art or no danmaku at all.
_MOST_CHARACTERS = 300
_REPEAT = {level: (Finding("repeat", level, "repeat"),) for level in LEVELS}
_DROPPED = {level: Detection((Finding("density", level, "density"),)) for level in LEVELS}

_Timed = list[tuple[float, Line]]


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
        timed: _Timed = []
        untimed: _Timed = []
        for line in lines:
            if (at := now if line.item.time is None else line.item.time) is None:
                untimed.append((0, line))
            else:
                timed.append((at, line))
        timed.sort(key=itemgetter(0))

        # Lines without a time count as simultaneous, and take no room.
        detections = list(_arrange(untimed, Screen(kind, repeat), 0, request))
        if stream is None:
            return [*detections, *_arrange(timed, Screen(kind, repeat), density, request)]
        # After a change of settings, a line that the screen remembers as shown may be hidden.
        basis = (policy.levels[kind], request.settings.names, weakref.ref(request.rules))
        with self._screens.using(
            f"{kind}:{stream}", lambda: Screen(kind, repeat, basis), lambda kept: kept.basis == basis
        ) as screen:
            return [*detections, *_arrange(timed, screen, density, request, remembers=True)]


def _arrange(
    lines: _Timed, screen: Screen, density: int, request: Request, *, remembers: bool = False
) -> Iterator[tuple[Line, Detection]]:
    """Takes the lines in time order."""
    placed: list[tuple[Line, Placement]] = []
    hosts = []
    for at, line in lines:
        key = _key(line.item) if remembers else None
        is_shown = not request.policy.hides_line(line)
        # A count that has been told cannot be taken back, so a pending line joins when it is asked again.
        if not is_shown or _is_left_alone(line, request) or (remembers and line.is_pending):
            if key and (earlier := screen.placements.pop(key, None)):
                _withdraw(earlier, line.item)
            if is_shown and density and not line.is_pending:
                screen.reserve(at, density)
        elif key and (earlier := screen.placements.get(key)) and _still_holds(earlier):
            placed.append((line, earlier))
        else:
            placed.append((line, placement := screen.place(line, at)))
            if key:
                screen.placements[key] = placement
            if not placement.level:
                hosts.append((line, placement.host))
    if density and hosts:
        thin(hosts, screen.occupancy, density, is_live=remembers and hosts[0][0].item.kind == "live")
    for line, host in hosts if remembers else ():
        # No later answer could name it.
        host.is_open &= _key(line.item) is not None
    return _detections(placed)


def _detections(placed: Sequence[tuple[Line, Placement]]) -> Iterator[tuple[Line, Detection]]:
    of_copies: dict[Placement, Detection] = {}
    for line, placement in placed:
        host, level = placement
        if host.dropped_at:
            yield line, _DROPPED[host.dropped_at]
        elif level:
            if placement not in of_copies:
                of_copies[placement] = Detection(_REPEAT[level], merge=Merge(host.count, True, host.id))
            yield line, of_copies[placement]
        elif host.count > 1 and host.count > line.item.people:
            yield line, Detection(merge=Merge(host.count))


def _is_left_alone(line: Line, request: Request) -> bool:
    return (
        line.is_subtitle
        or line.allowed_by is not None
        or not 0 < len(line.normalised) <= _MOST_CHARACTERS
        or request.policy.is_own(line.item)
    )


def _key(item: Item) -> Hashable | None:
    # Files give many lines one id, such as 0.
    return None if item.id in (None, "") else (str(item.id), hash(item.text), item.time)


def _still_holds(placement: Placement) -> bool:
    return placement.host.is_open or bool(placement.host.dropped_at)


def _withdraw(placement: Placement, item: Item) -> None:
    """For a line that was shown or counted, and now is not."""
    if placement.level:
        placement.host.count -= item.people
    else:
        placement.host.is_open = False
