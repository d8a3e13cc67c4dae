"""One sender repeating one text."""

from collections.abc import Iterator, Sequence

from localguard.core.categories import BALANCED, GENTLE, STRICT
from localguard.detectors.repetition.stream import Post

# A level applies from this copy within these seconds.
_RULES = ((GENTLE, 5, 10), (BALANCED, 3, 10), (STRICT, 2, 30))
LONGEST_SECONDS = max(seconds for *_, seconds in _RULES)


def levels(alike: Sequence[Post]) -> Iterator[tuple[Post, int]]:
    """Takes the lines that share their words, in time order."""
    copies: dict[tuple[str, str], list[float]] = {}
    for post in alike:
        if post.sender is None or not post.timed:
            continue
        times = copies.setdefault((post.sender, post.text), [])
        times.append(post.time)
        if len(times) == 1:
            continue
        for level, copy, seconds in _RULES:
            if len(times) >= copy and post.time - times[-copy] <= seconds:
                yield post, level
                break
