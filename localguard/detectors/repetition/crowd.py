"""Many senders posting the same words together: a ritual, which is not junk."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from localguard.detectors.repetition.stream import Post

_PEOPLE = 6
_SECONDS = 20

# These only withhold a pardon from what the model calls junk, so a cue may be broad.
_LOTTERY = (
    r"抽[我奖到中]|[选挑]我|[中开兑大]奖|奖[品励池]|[必求想能要]中|中一[次个回]|分母|欧气|绝缘体|重在参与"
    r"|红包|福袋|天选|口令|抽.{0,4}(?:礼物|会员|周边|手办|月卡)"
)
_CHAIN = (
    r"复制|转发|扩散|接[力龙]|传下去|传给|[发转传贴]到|[发转]给.{0,4}[个位]|不[转发传].{0,8}[就会死]"
    r"|看[到见](?:这[条句个行]|此|的人?)|刷起来|[顶刷]上去|别让.{0,4}断"
)
_RECRUITED = re.compile(f"{_LOTTERY}|{_CHAIN}")
# So many make a picture, and no emoticon: blocks, strokes, and letters that look like people.
_ART = (
    (re.compile(r"[\u2580-\u259f]"), 2),
    (re.compile(r"[\u2500-\u25ff\u2801-\u28ff]"), 7),
    (re.compile(r"[\u1200-\u137f\U00013000-\U0001342f]"), 3),
)


def is_recruited(normalised: str) -> bool:
    """Lottery entries, chain messages and chain art: people post them for a prize, or to pass them on."""
    text = normalised[:200]
    return bool(_RECRUITED.search(text)) or any(len(signs.findall(text)) >= least for signs, least in _ART)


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
