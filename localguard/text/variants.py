"""Whether either of two lines may be shown in place of the other. Everything here takes normalised text."""

import re
import zlib
from collections.abc import Callable
from functools import lru_cache

from localguard.text.sounds import sounds_of
from localguard.text.typos import SHORTEST, differ_by_typo, may_be_confused, typo_class
from localguard.text.wording import PARTICLES, is_respelling, means_alike, stem_of, without_decoration

Keys = tuple[str] | tuple[str, int]

# A line with fewer different sounds is too short to have a typo.
_TYPO_SOUNDS = SHORTEST - 2
_CLOSING_MARKS = "!~。.,… "
# They only make a line warmer, where other emoji can turn it around.
_ORNAMENTS = re.compile(r"[❤♥♡❣💕💖💗☆★✪✧✿❀♪♫✨🌸🎉]+")
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


def _whole_lines(*groups: str) -> tuple[re.Pattern[str], list[str]]:
    """Each group is its usual spelling, a space, and a pattern of the others."""
    usual, patterns = zip(*(group.split() for group in groups), strict=True)
    alternatives = "|".join(f"({pattern})" for pattern in patterns)
    return re.compile(rf"(?:{alternatives})[{_CLOSING_MARKS}]*\Z"), list(usual)


# Exclamations too short for their sound to tell.
_SPELLINGS = _whole_lines(
    "草 [草艹艸]+",
    "卧槽 [卧我握窝沃][槽草艹操曹]+|woc|wc",
    "牛逼 牛[逼比批b]+|nb",
    "666 6+",
    "ohh o+h+",
    "hhh h{2,}",
    "哈哈 [哈蛤]{2,}",
)
_LAUGHTER = _whole_lines("哈哈 [啊哇]?[哈蛤h]{2,}|(?:ha){2,}|23{2,}|w{3,}|笑死我?了?|xswl")
_INTENSIFIER = re.compile(r"\A(?:真的?是?|实在是?|简直|也?太|好|很|超级?|非常|特别)+(?=[^\W不没假像吗]\w)")
_DECORATED = re.compile(r"\[|233|hhh|www")


def fingerprint(text: str) -> int:
    """Equal for all variants, typos included, and for many short lines that are none."""
    return hash(frozenset(_undecorated(text).translate(_TYPO_CLASSES)))


def variant_keys(text: str) -> Keys:
    """Variants share one of these: their different sounds in order or, after a typo, the fingerprint."""
    words = _undecorated(text)
    sounds = words.translate(_KEY_SOUNDS)
    key = "".join(dict.fromkeys(sounds or sounds_of(_plain(words))))
    # Typos are known only in Chinese, whose characters take three bytes each.
    is_long = len(key) >= _TYPO_SOUNDS and len(sounds.encode()) - len(sounds) >= 2 * _TYPO_SOUNDS
    return (key, fingerprint(text)) if is_long else (key,)


def may_be_variants(key: str, other: str) -> bool:
    """A quick test on the first keys of two lines: a typo brings in one sound at most, and a near one."""
    new, lost = key.strip(other), other.strip(key)
    return len(new) <= 1 and len(lost) <= 1 and (not (new and lost) or may_be_confused(new, lost))


@lru_cache(1024)
def are_variants(one: str, other: str) -> bool:
    one, other = _plain(one), _plain(other)
    if one == other:
        return True
    is_alike = (
        is_respelling(one, other) or is_respelling(other, one) or differ_by_typo(stem_of(one), stem_of(other))
    )
    return is_alike and means_alike(one, other)


def gist(text: str) -> str:
    """What near variants share: 太可爱了 and 好可爱 differ only in force, and laughter is laughter."""
    return _INTENSIFIER.sub("", _usual(text, _LAUGHTER))


def _undecorated(text: str) -> str:
    if _DECORATED.search(text):
        return without_decoration(_plain(text)).strip() or _plain(text)
    return _plain(text) if _SPELLINGS[0].match(text) else text


def _plain(text: str) -> str:
    """Without what never changes a line's sense. The site's own shouts come in brackets: [前方高能]."""
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1]
    return _usual(_ORNAMENTS.sub("", text).rstrip(_CLOSING_MARKS) or text, _SPELLINGS)


def _usual(text: str, spellings: tuple[re.Pattern[str], list[str]]) -> str:
    pattern, usual = spellings
    return usual[match.lastindex - 1] if (match := pattern.match(text)) and match.lastindex else text


def _key_sound(character: str) -> str | None:
    """Symbols have none, nor has what sounds like a particle."""
    sound = sounds_of(character)
    return sound if sound.isalnum() and sound not in sounds_of(PARTICLES) else None


def _class_byte(character: str) -> str | None:
    # Python keeps one object for each of the first 256 characters, so a set of them is made quickly.
    name = _key_sound(character) and typo_class(character)
    return chr(zlib.crc32(name.encode()) % 256) if name else None


class _LazyTable(dict[int, str | None]):
    """A `str.translate` table that works out each character when it first meets it."""

    def __init__(self, translate: Callable[[str], str | None]) -> None:
        self._translate = translate

    def __missing__(self, code_point: int) -> str | None:
        translated = self._translate(chr(code_point))
        if len(self) < 20_000:
            self[code_point] = translated
        return translated


_KEY_SOUNDS, _TYPO_CLASSES = _LazyTable(_key_sound), _LazyTable(_class_byte)
