"""Whether either of two lines may be shown in place of the other. Everything here takes normalised text."""

import re
from functools import lru_cache

from localguard.text.typos import SHORTEST, differ_by_typo
from localguard.text.wording import is_respelling, means_alike, stem_of, wording_key

# One typo leaves one end of a long line as it is.
_END = (SHORTEST - 2) // 2
_CACHED = 4096


def _whole_lines(*groups: str) -> tuple[re.Pattern[str], list[str]]:
    """Each group is its usual spelling, a space, and a pattern of the others."""
    usual, patterns = zip(*(group.split() for group in groups), strict=True)
    alternatives = "|".join(f"({pattern})" for pattern in patterns)
    return re.compile(rf"(?:{alternatives})(?=[!~。.,…]*\Z)"), list(usual)


# Exclamations too short for their sound to tell.
_SPELLINGS = _whole_lines(
    "草 艹+|艸+",
    "卧槽 [卧我握窝沃][槽草艹操曹]+|woc|wc",
    "牛逼 牛[逼比批b]+|nb",
    "666 6+",
    "hhh h{2,}",
    "哈哈 [哈蛤]+",
)
_LAUGHTER = _whole_lines("哈哈 [啊哇]?[哈蛤h]{2,}|(?:ha){2,}|23{2,}|w{3,}|笑死我?了?|xswl")
_INTENSIFIER = re.compile(r"\A(?:真的?是?|实在是?|简直|也?太|好|很|超级?|非常|特别)+(?=[^\W不没假像吗]\w)")


@lru_cache(_CACHED)
def variant_keys(text: str) -> tuple[str, ...]:
    """Variants share at least one of these."""
    key = wording_key(_usual(text, _SPELLINGS))
    return (key, f"\n{key[:_END]}", f"{key[-_END:]}\n") if len(key) >= SHORTEST - 1 else (key,)


@lru_cache(_CACHED)
def are_variants(one: str, other: str) -> bool:
    one, other = _usual(one, _SPELLINGS), _usual(other, _SPELLINGS)
    if one == other:
        return True
    if variant_keys(one)[0] == variant_keys(other)[0]:
        return (is_respelling(one, other) or is_respelling(other, one)) and means_alike(one, other)
    return differ_by_typo(stem_of(one), stem_of(other)) and means_alike(one, other)


def gist(text: str) -> str:
    """What near variants share: 太可爱了 and 好可爱 differ only in force, and laughter is laughter."""
    return _INTENSIFIER.sub("", _usual(text, _LAUGHTER))


def _usual(text: str, spellings: tuple[re.Pattern[str], list[str]]) -> str:
    pattern, usual = spellings
    return usual[match.lastindex - 1] if (match := pattern.match(text)) and match.lastindex else text
