"""Many senders posting the same words together: a ritual, which is not junk."""

from collections import Counter
from collections.abc import Hashable, Sequence

from localguard.stream import Sighting

_PEOPLE = 6
_SECONDS = 20


def is_ritual(alike: Sequence[Sighting]) -> bool:
    """Takes the lines that share their words, in time order. One gathering pardons its latecomers too."""
    present: Counter[Hashable] = Counter()
    people = oldest = 0
    for sighting in alike:
        while sighting.time - alike[oldest].time > _SECONDS:
            leaving = alike[oldest]
            present[_person(leaving)] -= 1
            people -= leaving.people * (present[_person(leaving)] == 0)
            oldest += 1
        people += sighting.people * (present[_person(sighting)] == 0)
        present[_person(sighting)] += 1
        if people >= _PEOPLE:
            return True
    return False


def _person(sighting: Sighting) -> Hashable:
    # Unknown senders are not one person.
    return sighting.sender or sighting.serial
