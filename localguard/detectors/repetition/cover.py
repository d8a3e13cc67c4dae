"""What blocks the picture."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from localguard.core.categories import BALANCED, GENTLE, STRICT
from localguard.core.item import BOTTOM_MODE, TOP_MODE, Item
from localguard.detectors.repetition.stream import Post

A_FEW = 3
_PINNED_SECONDS = 4.5
_CHANT_SECONDS = 10

_SUBTITLE_LINES = 4
_SUBTITLE_GAP_SECONDS = 20

_STRETCHED_CHARACTERS = 20
_REPETITION = re.compile(r"(.{1,10}?)\1{3,}", re.DOTALL)


def pinned_levels(pinned: Sequence[Post], subtitles: Container[int]) -> Iterator[tuple[Post, int]]:
    """Takes the top and bottom lines, in time order."""
    others = [post for post in pinned if post.serial not in subtitles]
    yield from ((post, GENTLE) for post in others if post.mode == BOTTOM_MODE)
    top = (post for post in others if post.mode == TOP_MODE)
    yield from ((post, BALANCED) for post in _surplus(top, _PINNED_SECONDS))


def chant_levels(alike: Sequence[Post]) -> Iterator[tuple[Post, int]]:
    """Takes the lines that share their words, in time order."""
    on_video = (post for post in alike if post.timed and not post.is_live)
    return ((post, STRICT) for post in _surplus(on_video, _CHANT_SECONDS))


def own_level(item: Item, post: Post | None) -> int | None:
    """What the item shows by itself. With a time, a bottom line is left to `pinned_levels`."""
    is_plain = item.mode != BOTTOM_MODE and len(item.text) < _STRETCHED_CHARACTERS
    if is_plain or item.kind != "danmaku" or item.is_art:
        return None
    if item.mode == BOTTOM_MODE and item.time is None and (post is None or post.people == 1):
        return GENTLE
    return BALANCED if len(item.text) >= _STRETCHED_CHARACTERS and _is_stretched(item.text[:200]) else None


@lru_cache(1024)
def _is_stretched(text: str) -> bool:
    # The regex is slow. Three quarters of any run that it finds are characters that came before.
    if len(text) - len(set(text)) < _STRETCHED_CHARACTERS * 3 / 4:
        return False
    return any(len(run[0]) >= _STRETCHED_CHARACTERS for run in _REPETITION.finditer(text))


def _surplus(lines: Iterable[Post], seconds: float) -> Iterator[Post]:
    """Those that arrive while a few are already showing."""
    on_screen: deque[float] = deque(maxlen=A_FEW)
    for line in lines:
        if len(on_screen) == A_FEW and line.time - on_screen[0] < seconds:
            yield line
        else:
            on_screen.append(line.time)


def fan_subtitles(pinned: Sequence[Post]) -> set[int]:
    """The serials of runs in which one sender pins several different lines, one after another."""
    runs: dict[tuple[str, int | None], list[list[Post]]] = defaultdict(list)
    for post in pinned:
        if post.sender is not None:
            own = runs[post.sender, post.mode]
            if not own or post.time - own[-1][-1].time > _SUBTITLE_GAP_SECONDS:
                own.append([])
            own[-1].append(post)
    senders = Counter(words for words, _ in {(post.words, post.sender) for post in pinned})
    return {post.serial for own in runs.values() for run in own for post in _subtitles(run, senders)}


def _subtitles(run: Sequence[Post], senders: Mapping[str, int]) -> Sequence[Post]:
    """Slogans that many people pin, or that one pins over and over, are a chant."""
    if len(run) < _SUBTITLE_LINES:
        return ()
    own = {post.words for post in run if senders[post.words] <= A_FEW}
    if len(own) < max(_SUBTITLE_LINES, len(run) / 3):
        return ()
    times = defaultdict(list)
    for post in run:
        times[post.words].append(post.time)
    chanted = {
        words
        for words, all_times in times.items()
        if any(
            third - first <= _CHANT_SECONDS for first, third in zip(all_times, all_times[2:], strict=False)
        )
    }
    return [post for post in run if post.words not in chanted]
