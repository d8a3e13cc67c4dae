"""How characters sound and what they are made of."""

import re
from functools import cache

from pypinyin import lazy_pinyin

from training.data.upstream import Upstream

# Emoji that are read aloud, each with a character that it stands for.
SPOKEN_EMOJI = dict(
    zip(
        "🐴🐎🐶🐕🐔🐮🐷🐢🐍🦈🍺🖊👴💊🌿☀💩🛰🐧👗🧠🥚🐟💰➕👻🔥",
        "马马狗狗鸡牛猪龟蛇鲨啤笔爷药草日屎微鹅裙脑蛋鱼钱加鬼火",
        strict=True,
    )
)


@cache
def pinyin_of(character: str) -> str:
    """Toneless pinyin, or nothing."""
    return "".join(lazy_pinyin(SPOKEN_EMOJI.get(character, character), errors="ignore"))


@cache
def sound_of(character: str) -> str:
    """Pinyin without the differences that accents and fuzzy input methods drop."""
    return re.sub(r"(?<=^[zcs])h|(?<=[ei]n)g$", "", pinyin_of(character))


def read_parts(upstream: Upstream) -> dict[str, list[str]]:
    """Each character's components, by its shortest split."""
    entries = (line.split("\t") for line in upstream.read("chaizi", "chaizi-jt.txt").splitlines())
    return {character: min((way.split() for way in ways), key=len) for character, *ways in entries if ways}


def read_look_alikes(upstream: Upstream) -> dict[str, str]:
    entries = (line.split() for line in upstream.read("similar-characters", "形近字语料库.txt").splitlines())
    return {entry[0]: entry[1] for entry in entries if len(entry) == 2}
