"""Slips of the keyboard. Most changes of one character are none: 红队 is not 蓝队, nor 女友 前女友."""

import re
from functools import cache, lru_cache

from localguard.text.sounds import is_word, sounds_of, syllable_of
from localguard.text.wording import PARTICLES

# In a shorter line, one character is too much of the meaning.
SHORTEST = 10

# A line says the same without one of these.
_LIGHT = "的地得了啊呀哦啦嘛吧呐哇个是就也都还很真"
_TELLING = re.compile(r"[不没别无未非莫你我他她男女零一二两三四五六七八九十百千万\d]")
# The sounds that input methods offer to treat as one.
_FUZZY = re.compile(r"(?<=^[zcs])h|(?<=n)g$")
_LOOK_ALIKES = "己已 人入 土士 日曰 侯候 拔拨 即既 哀衰 茶荼 酒洒 崇祟 侍待 味昧 晴睛 呜鸣 鸟乌 免兔 刺剌"


def differ_by_typo(one: str, other: str) -> bool:
    """Takes the letters of two lines."""
    if max(len(one), len(other)) < SHORTEST or abs(len(one) - len(other)) > 1:
        return False
    start = _shared_start(one, other)
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    first, second = one[start : len(one) - end], other[start : len(other) - end]
    if _TELLING.search(first + second):
        return False
    if len(first + second) == 1:
        longer = one if first else other
        # 不是 and 不, or 很不 and 不, part ways.
        return (first or second) in _LIGHT and not set(longer[max(start - 1, 0) : start + 2]) & set("不没")
    if len(first) == len(second) == 1:
        return _are_confusable(first, second) and _is_in_word(one, start) != _is_in_word(other, start)
    is_swap = len(first) == 2 and first == second[::-1]
    return is_swap and is_word(first) != is_word(second)


@lru_cache(1024)
def may_be_confused(sound: str, other: str) -> bool:
    """For two characters of which only `sounds_of` is known."""
    look_alikes = sounds_of(_LOOK_ALIKES)
    return sound + other in look_alikes or other + sound in look_alikes or _are_confusable(sound, other)


def typo_class(character: str) -> str:
    """The same for all characters that a typo can exchange, and empty for those that it can add or drop."""
    sound = _fuzzy_sound(character)
    return _joined_sounds().get(sound, sound)


@cache
def _joined_sounds() -> dict[str, str]:
    classes = dict.fromkeys(map(_fuzzy_sound, _LIGHT + PARTICLES), "")
    for pair in _LOOK_ALIKES.split():
        kept, joined = sorted(classes.setdefault(sound, sound) for sound in map(_fuzzy_sound, pair))
        classes = {sound: kept if own == joined else own for sound, own in classes.items()}
    return classes


def _fuzzy_sound(character: str) -> str:
    return _FUZZY.sub("", syllable_of(character)).replace("l", "n")


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (first, second) in enumerate(zip(one, other, strict=False)) if first != second)
    return next(differing, min(len(one), len(other)))


def _are_confusable(first: str, second: str) -> bool:
    is_alike = first + second in _LOOK_ALIKES or second + first in _LOOK_ALIKES
    return is_alike or (_fuzzy_sound(first) == _fuzzy_sound(second) and not (first + second).isascii())


def _is_in_word(text: str, at: int) -> bool:
    return is_word(text[at : at + 2]) or (at > 0 and is_word(text[at - 1 : at + 1]))
