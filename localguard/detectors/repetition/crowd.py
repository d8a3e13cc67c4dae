"""Many senders posting the same words together: a ritual, which is not junk."""

from collections import Counter
from collections.abc import Hashable, Sequence

from localguard.detectors.repetition.stream import Post

_PEOPLE = 6
_SECONDS = 20


def is_ritual(alike: Sequence[Post]) -> bool:
    """Takes the lines that share their words, in time order. One gathering pardons its latecomers too."""
    if len(alike) < _PEOPLE and sum(post.people for post in alike) < _PEOPLE:
        return False
    present: Counter[Hashable] = Counter()
    people = oldest = 0
    for post in alike:
        while post.time - alike[oldest].time > _SECONDS:
            leaving = alike[oldest]
            present[_person(leaving)] -= 1
            people -= leaving.people * (present[_person(leaving)] == 0)
            oldest += 1
        people += post.people * (present[_person(post)] == 0)
        present[_person(post)] += 1
        if people >= _PEOPLE:
            return True
    return False


def _person(post: Post) -> Hashable:
    # Unknown senders are not one person.
    return post.sender or post.serial
