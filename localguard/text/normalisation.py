"""Reduces a line to its sender's words in one spelling. Training and the detectors both read this form."""

import re
import unicodedata
from collections.abc import Iterable

import opencc

from localguard.text.spans import Span, merge_spans

# The site allows a comment 1,000 characters, but its emotes, mentions and links unfold into many more.
MAX_JUDGED_CHARACTERS = 10_000

_REPLY_PREFIX = re.compile(r"\s*回复\s*@[^:：\n]{1,40}[:：]\s*")
_COUNT_MARK = r"(?:₍[₀-₉]{1,7}₎|\[[x×]\d{1,7}\])"
# pakku puts an arrow on a pinned line that it made scroll, and a count on either side of a merged one.
_PAKKU_PREFIX = re.compile(rf"[↑↓]?{_COUNT_MARK} ?[↑↓]?|[↑↓](?=[^↑↓←→])")
_PAKKU_SUFFIX = re.compile(rf" ?{_COUNT_MARK}\Z")

_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Me", "Mn"})
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_LOOK_ALIKES = dict(zip("аеорсухіѕјкмтвнοανικτ", "aeopcyxisjkmtbhoavikt", strict=True))
# Enclosed and flag letters, which NFKC leaves alone.
_LOOK_ALIKES |= {chr(a + n): chr(ord("a") + n) for a in (0x1F150, 0x1F170, 0x1F1E6) for n in range(26)}

_HAN = "\u3400-\u9fff"
_FILLER = r"[ ._~/\\|·•・丶^#=`'♡♥❤★☆-]"
# Each keeps its first group and drops the rest of its match.
_SPACES = (re.compile(r"\A() +|( ) +"), re.compile(r"(?<![a-z0-9])() |() (?![a-z0-9])"))
_FILLERS = (
    # Two or more asterisks are the site's own censoring, which says something.
    re.compile(rf"([{_HAN}])(?:{_FILLER}{{1,3}}|\*)(?=[{_HAN}]|[a-z](?![a-z]))"),
    re.compile(rf"(?<![a-z])([a-z])(?:{_FILLER}|\*)(?=[a-z](?![a-z]))"),
)
_STRETCH = re.compile(r"((.)\2{5})\2+")
_ANY_FILLER = re.compile(rf"{_FILLER}|\*")
_ANY_STRETCH = re.compile(r"(.)\1\1\1\1\1\1")


class _Folding(dict[int, str]):
    """A `str.translate` table that works out each character when it first meets it."""

    _CAPACITY = 65536

    def __init__(self) -> None:
        self._simplify = opencc.OpenCC("t2s").convert

    def __missing__(self, code_point: int) -> str:
        folded = "".join(map(self._fold, unicodedata.normalize("NFKC", chr(code_point)).lower()))
        if len(self) < self._CAPACITY:
            self[code_point] = folded
        return folded

    def _fold(self, character: str) -> str:
        if character.isspace() or character in _BLANK_LETTERS:
            return " "
        if unicodedata.category(character) in _INVISIBLE_CATEGORIES:
            return ""
        base = unicodedata.normalize("NFD", character)[0]
        if base.isascii() and base.isalpha():
            return base
        return _LOOK_ALIKES.get(character) or self._simplify(character)


_FOLDING = _Folding()


def own_words(text: str, kind: str = "danmaku") -> Span:
    """The part of `text` that is judged: what its sender wrote, up to the length limit."""
    end = min(len(text), MAX_JUDGED_CHARACTERS)
    prefix = (_REPLY_PREFIX if kind == "comment" else _PAKKU_PREFIX).match(text, 0, end)
    start = prefix.end() if prefix else 0
    if kind != "comment" and text.endswith(("₎", "]")) and (mark := _PAKKU_SUFFIX.search(text, start, end)):
        end = mark.start()
    return start, end


def merged_count(text: str) -> int:
    """How many lines pakku's mark says this one stands for."""
    if "₎" not in text and "]" not in text:
        return 1
    start, end = own_words(text)
    marks = unicodedata.normalize("NFKC", text[:start] + text[end:] * (len(text) <= MAX_JUDGED_CHARACTERS))
    count = re.search(r"\d+", marks)
    return max(1, int(count[0])) if count else 1


def fold_characters(text: str) -> str:
    """One form of each character, with nothing cut away around them."""
    return text.translate(_FOLDING)


def normalise(text: str, kind: str = "danmaku") -> str:
    start, end = own_words(text, kind)
    folded = text[start:end].translate(_FOLDING)
    for pattern in _noise(folded):
        folded = pattern.sub(_kept, folded)
    # One ligature can unfold into eighteen characters. An unchanged text is not held twice.
    return text if folded == text else folded[:MAX_JUDGED_CHARACTERS]


def original_spans(text: str, kind: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Carries spans of `normalise(text, kind)` back to `text`."""
    start, end = own_words(text, kind)
    words = text[start:end]
    folded = words.translate(_FOLDING)
    origins = list(range(start, end))
    if folded != words and any(len(_FOLDING[ord(character)]) != 1 for character in set(words)):
        origins = [index for index in origins for _ in _FOLDING[ord(text[index])]]
    for pattern in _noise(folded):
        if matches := list(pattern.finditer(folded)):
            for match in reversed(matches):
                del origins[match.start() + len(_kept(match)) : match.end()]
            folded = pattern.sub(_kept, folded)
    return merge_spans((origins[first], origins[last - 1] + 1) for first, last in spans)


def _noise(folded: str) -> tuple[re.Pattern[str], ...]:
    """The patterns that may match, in their order. For most lines there is none."""
    if _ANY_FILLER.search(folded):
        return (*_SPACES, *_FILLERS, _STRETCH) if " " in folded else (*_FILLERS, _STRETCH)
    return (_STRETCH,) if len(folded) > 6 and _ANY_STRETCH.search(folded) else ()


def _kept(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]
