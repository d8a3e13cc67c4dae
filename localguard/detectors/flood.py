"""One sender repeating one text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from localguard.core.categories import BALANCED, GENTLE, STRICT
from localguard.stream import Sighting

# A level applies from this copy within these seconds.
_RULES = ((GENTLE, 5, 10), (BALANCED, 3, 10), (STRICT, 2, 30))
LONGEST_SECONDS = max(seconds for *_, seconds in _RULES)


def levels(alike: Sequence[Sighting]) -> Iterator[tuple[Sighting, int]]:
    """Takes the lines that share their words, in time order."""
    copies: dict[tuple[str, str], list[float]] = defaultdict(list)
    for sighting in alike:
        if sighting.sender is None or not sighting.timed:
            continue
        times = copies[sighting.sender, sighting.text]
        times.append(sighting.time)
        for level, copy, seconds in _RULES:
            if len(times) >= copy and sighting.time - times[-copy] <= seconds:
                yield sighting, level
                break
