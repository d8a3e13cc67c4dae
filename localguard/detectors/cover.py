"""What blocks the picture."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from localguard.core.categories import BALANCED, GENTLE, STRICT
from localguard.core.item import BOTTOM_MODE, TOP_MODE, Item
from localguard.stream import Sighting

A_FEW = 3
_PINNED_SECONDS = 4.5
_CHANT_SECONDS = 10

_SUBTITLE_LINES = 4
_SUBTITLE_GAP_SECONDS = 20

_STRETCHED_CHARACTERS = 20
_REPETITION = re.compile(r"(.{1,10}?)\1{3,}", re.DOTALL)


def pinned_levels(pinned: Sequence[Sighting]) -> Iterator[tuple[Sighting, int]]:
    """Takes the top and bottom lines, in time order."""
    spared = _fan_subtitles(pinned)
    others = [sighting for sighting in pinned if sighting.serial not in spared]
    yield from ((sighting, GENTLE) for sighting in others if sighting.mode == BOTTOM_MODE)
    top = (sighting for sighting in others if sighting.mode == TOP_MODE)
    yield from ((sighting, BALANCED) for sighting in _surplus(top, _PINNED_SECONDS))


def chant_levels(alike: Sequence[Sighting]) -> Iterator[tuple[Sighting, int]]:
    """Takes the lines that share their words, in time order."""
    on_video = (sighting for sighting in alike if sighting.timed and not sighting.is_live)
    return ((sighting, STRICT) for sighting in _surplus(on_video, _CHANT_SECONDS))


def own_level(item: Item, sighting: Sighting | None) -> int | None:
    """What the item shows by itself. With a time, a bottom line is left to `pinned_levels`."""
    is_plain = item.mode != BOTTOM_MODE and len(item.text) < _STRETCHED_CHARACTERS
    if is_plain or item.kind != "danmaku" or item.is_craft:
        return None
    if item.mode == BOTTOM_MODE and item.time is None and (sighting is None or sighting.people == 1):
        return GENTLE
    if len(item.text) >= _STRETCHED_CHARACTERS:
        runs = _REPETITION.finditer(item.text, 0, 200)
        if any(len(run[0]) >= _STRETCHED_CHARACTERS for run in runs):
            return BALANCED
    return None


def _surplus(lines: Iterable[Sighting], seconds: float) -> Iterator[Sighting]:
    """Those that arrive while a few are already showing."""
    showing: deque[float] = deque(maxlen=A_FEW)
    for line in lines:
        if len(showing) == A_FEW and line.time - showing[0] < seconds:
            yield line
        else:
            showing.append(line.time)


def _fan_subtitles(pinned: Sequence[Sighting]) -> set[int]:
    """The serials of runs in which one sender pins several different lines, one after another."""
    runs: dict[tuple[str, int | None], list[list[Sighting]]] = defaultdict(list)
    for sighting in pinned:
        if sighting.sender is not None:
            own = runs[sighting.sender, sighting.mode]
            if not own or sighting.time - own[-1][-1].time > _SUBTITLE_GAP_SECONDS:
                own.append([])
            own[-1].append(sighting)
    return {
        sighting.serial
        for own in runs.values()
        for run in own
        if len({sighting.words for sighting in run}) >= _SUBTITLE_LINES
        for sighting in run
    }
