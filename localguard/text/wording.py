"""Whether two lines are one line in two spellings. Everything here takes normalised text.

`wording_key` is cheap, and equal for all spellings of a line. Lines that differ in meaning can share a key
too (买 and 卖), so `is_respelling` has the last word.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise, starmap
from typing import NamedTuple

from localguard.text.sounds import is_common, is_word, rank, sounds_of

_EMOTE = re.compile(r"\[(?![不没]是?\])[^\[\]]{1,30}\]")
_CLOSING_LAUGH = re.compile(r"(?<=[^a-z0-9.])(?:23{2,}|h{3,}|w{3,})\W*\Z")
_NOT_WORDS = re.compile(r"[\W_]+")
_RUN = re.compile(r"(.)\1+", re.DOTALL)
_REPEATED_PHRASE = re.compile(r"(.{2,12}?)\1+")
PARTICLES = "啊呀哇啦哦喔噢呐吧哈了"
_LAUGHTER = "哈嘿呵嘻呜啊嗯哦哇hw"

_NUMBER = re.compile(
    r"(?:(?<![a-z\d])[-+])?\d+(?:\.\d+)?|[二两三四五六七八九十][一二两三四五六七八九十百千]{0,8}(?=[年月天岁遍次刷集块元])"
)
_STRETCHED_NUMBER = re.compile(r"\A(233)3+\Z|\A((\d)\3\3)\3+\Z")
# A result, a rating, somebody's number, or a sign.
_TELLING_NUMBER = re.compile(
    r"(?<![月\d])(?:100|\d\d?(?:\.\d)?)(?:(?:[比:/v打-]|vs)\d{1,3}(?!\d)|分(?![钟\d])|颗?星|[号队班楼])"
    r"|(?<![a-z\d])[-+](?=\d)"
)
_NUMBERS_AS_WORDS = frozenset({"0", "38", "233", "250", "520", "666"})

# Punctuation that says something: 不，是他 is not 不是他, and a>b is not a<b.
_TELLING_PUNCTUATION = re.compile(r"(?<!\w)(不是?|没有?|别)[^\w\[]+(?=\w)|(?<=[^\W_])([<>≠≥≤])+(?=[^\W_])")
_CLOSING_QUESTION = re.compile(r"\?(?:\W|\[[^\[\]]{1,30}\])*+\Z")
_INTERROGATIVE = re.compile(r"[吗嘛么呢吧谁哪啥咋几何]|难道|多少|也[叫配算能]|就这|(.)[不没]\1")
# Emotes, emoji, scare quotes and the site's censoring.
_MARK = re.compile(rf"{_EMOTE.pattern}|[\u2600-\u27bf\U0001f000-\U0001faff]|[\"“「]|\*\*")

# The shorter a line, the more of its meaning one character or emote carries.
_VERY_SHORT, _SHORT, _ONE_CLAUSE = 5, 8, 14
_CONFUSED = ("的得地", "在再", "做作", "他它", "她它", "吗嘛", "像象", "那哪")
# Homophones that turn any sentence around, or give it to somebody else.
_OPPOSED = (
    "治致",
    "他她",
    "买卖",
    "受授",
    "帅衰",
    "纯蠢",
    "美没",
    "美霉",
    "佳假",
    "香翔",
    "甜舔",
    "乖怪",
    "主猪",
)
_PRAISE = "好美帅纯佳香甜乖酷萌棒赞妙优强牛爱神燃稳秀靓爽"
_PRAISING = re.compile(f"[{_PRAISE}]|厉害|聪明|天才|人才|不错|喜欢|支持|感谢|谢谢|用心|精彩")
_NEGATIONS = "不没别无未非"


class _Wording(NamedTuple):
    # Only the words, each number as 0.
    letters: str
    # The same without stretching and repetition.
    unrepeated: str
    # And without closing particles.
    stem: str
    numbers: tuple[str, ...]
    punctuation: tuple[tuple[str, str], ...]


def wording_key(text: str, *, any_numbers: bool = False) -> str:
    """Ignores punctuation, emotes, stretching, repetition, closing particles and homophones."""
    words = without_decoration(text)
    letters = _NOT_WORDS.sub("", _NUMBER.sub("0", words) if any_numbers else words)
    return _without_particles(_syllables_of(_unrepeated(letters or text)), _particle_sounds())


def is_respelling(line: str, original: str, *, any_numbers: bool = False) -> bool:
    """Whether `line` says what `original` says.

    Not symmetric: a misspelling or a pun is a respelling of the plain line, but the plain line may lack
    the pun's point. With `any_numbers`, numbers may differ unless the meaning rests on them.
    """
    if line == original:
        return True
    new, old = _wording(line), _wording(original)
    return (
        (new.numbers == old.numbers or (any_numbers and _numbers_are_incidental(line, original)))
        and new.punctuation == old.punctuation
        and _keeps_tone(line, original, old.stem)
        and (len(old.stem) > _VERY_SHORT or (_keeps_doubles(new, old) and _keeps_doubles(old, new)))
        and any(starmap(_only_misspells, {(new.stem, old.stem), (new.unrepeated, old.unrepeated)}))
    )


def means_alike(one: str, other: str) -> bool:
    """Whether two lines with the same words also agree in numbers and in tone, whichever is read first."""
    first, second = _wording(one), _wording(other)
    return (
        first.numbers == second.numbers
        and first.punctuation == second.punctuation
        and _keeps_tone(one, other, second.stem)
        and _keeps_tone(other, one, first.stem)
        and not _swaps_words(first.stem, second.stem)
    )


def stem_of(text: str) -> str:
    """Its letters without stretching, repetition and closing particles, and with each number as 0."""
    return _wording(text).stem


def telling_punctuation(text: str) -> set[tuple[str, str]]:
    return set() if text.isalnum() else set(_TELLING_PUNCTUATION.findall(text))


def asks_by_mark_alone(text: str) -> bool:
    """好看？ doubts what 好看 says, while 好看吗 asks with or without its mark."""
    return "?" in text and bool(_CLOSING_QUESTION.search(text[-200:])) and not _INTERROGATIVE.search(text)


def without_decoration(text: str) -> str:
    """Without emotes and a closing laugh."""
    words = _EMOTE.sub(" ", text) if "[" in text else text
    if "233" in words or "hhh" in words or "www" in words:
        rest = _CLOSING_LAUGH.sub("", words)
        return rest if _NOT_WORDS.sub("", rest) else words
    return words


def _without_runs(text: str) -> str:
    return _RUN.sub(_first_group, text)


def _first_group(match: re.Match[str]) -> str:
    # Quicker than a template.
    return match[1]


def _syllables_of(words: str) -> str:
    sounds = sounds_of(words)
    return _without_runs(sounds) if len(set(sounds)) < len(sounds) else sounds


def _unrepeated(letters: str) -> str:
    # Most lines hold no character twice.
    if len(set(letters)) == len(letters):
        return letters
    words = _without_runs(letters)
    words = words[: (words * 2).find(words, 1)]
    has_pair_twice = len(set(pairwise(words))) < len(words) - 1
    return _REPEATED_PHRASE.sub(_first_group, words) if has_pair_twice else words


def _without_particles(words: str, particles: str) -> str:
    return words[:2] + words[2:].rstrip(particles)


@cache
def _particle_sounds() -> str:
    return sounds_of(PARTICLES)


@lru_cache(1024)
def _wording(text: str) -> _Wording:
    words = without_decoration(text)
    numbers = tuple([_STRETCHED_NUMBER.sub(r"\1\2", number) for number in _NUMBER.findall(words)])
    letters = _NOT_WORDS.sub("", _NUMBER.sub("0", words) if numbers else words) or text
    words = _unrepeated(letters)
    punctuation = tuple(sorted(telling_punctuation(text)))
    return _Wording(
        letters, words, _without_particles(words, PARTICLES), numbers and _said_once(numbers), punctuation
    )


def _said_once(numbers: tuple[str, ...]) -> tuple[str, ...]:
    """Only a repetition of them all is dropped, since 0:0:1 is not 0:1:0."""
    count = len(numbers)
    periods = (size for size in range(1, count) if count % size == 0 and numbers[size:] == numbers[:-size])
    return numbers[: next(periods, count)]


def _numbers_are_incidental(line: str, original: str) -> bool:
    new, old = _wording(line), _wording(original)
    changed = set(new.numbers) ^ set(old.numbers)
    return (
        # The same numbers in another order have changed sides.
        bool(changed)
        and len(old.stem.replace("0", "")) > 1
        and (len(old.stem) > _SHORT or changed.isdisjoint(_NUMBERS_AS_WORDS))
        and set(_TELLING_NUMBER.findall(line)) == set(_TELLING_NUMBER.findall(original))
    )


def _keeps_tone(line: str, original: str, stem: str) -> bool:
    """A doubting question, or a mocking emote after a name or praise, means the opposite of its words."""
    doubts = asks_by_mark_alone(original)
    if doubts and len(stem) <= _ONE_CLAUSE and "?" not in line:
        return False
    if not doubts and len(stem) < _VERY_SHORT and asks_by_mark_alone(line):
        return False
    may_mock = len(stem) <= _VERY_SHORT or (len(stem) <= _ONE_CLAUSE and _PRAISING.search(stem))
    marks = _MARK.findall(original) if may_mock else ()
    return not marks or any(mark in line for mark in marks)


def _keeps_doubles(wording: _Wording, other: _Wording) -> bool:
    """A doubled character can be another word: 滚滚 is a panda, and 你妈妈的 is not 你妈的."""
    for run in _RUN.finditer(wording.letters):
        pair = run[0]
        is_spelling = len(pair) == 2 and (is_word(pair) or (pair.isascii() and pair.isalpha()))
        if is_spelling and pair[0] not in _LAUGHTER:
            is_stretched = wording.letters == pair and pair + pair[0] in other.letters
            if is_stretched or sounds_of(pair) not in sounds_of(other.letters):
                return False
    return True


def _only_misspells(new: str, old: str) -> bool:
    if new == old:
        return True
    if sounds_of(new) == sounds_of(old):
        changes = [(at, at) for at in range(len(new)) if new[at] != old[at]]
    elif _syllables_of(new) == _syllables_of(old):
        changes = list(_changes(new, old))
    else:
        return False
    if len(old) <= _VERY_SHORT and 2 * len(changes) > len(old):
        # So few syllables sound like too much else.
        return False
    return all(_is_misspelling(new, at, old, old_at) for at, old_at in changes)


def _changes(new: str, old: str) -> Iterator[tuple[int, int]]:
    """The positions, in each, of the characters that differ, where one holds a sound for longer."""
    for news, olds in zip(_runs_of_sound(new), _runs_of_sound(old), strict=True):
        for step in range(max(len(news), len(olds))):
            at, old_at = news[min(step, len(news) - 1)], olds[min(step, len(olds) - 1)]
            if new[at] != old[old_at]:
                yield at, old_at


def _runs_of_sound(stem: str) -> list[list[int]]:
    """The positions of each run of one sound."""
    return [list(run) for _, run in groupby(range(len(stem)), sounds_of(stem).__getitem__)]


def _is_misspelling(new: str, at: int, old: str, old_at: int) -> bool:
    """Whether the new character is a slip or a disguise, and no word in its own right."""
    written, meant = new[at], old[old_at]
    if any(written in group and meant in group for group in _CONFUSED):
        return True
    makes, made = _words_at(new, at), _words_at(old, old_at)
    if makes & made or written + meant in _OPPOSED or meant + written in _OPPOSED:
        return False
    if made and not makes:
        return True
    if written in _PRAISE or written in _NEGATIONS:
        return False
    if len(old) > _SHORT:
        return True
    return not makes and (len(old) > _VERY_SHORT or not is_common(written) or rank(written) > rank(meant) + 1)


def _swaps_words(one: str, other: str) -> bool:
    """In a short line, two common characters are two words (反了, 翻了), unless a neighbour says no."""
    return len(one) == len(other) <= _VERY_SHORT and any(
        first != second
        and sounds_of(first) == sounds_of(second)
        and is_common(first)
        and is_common(second)
        and not (_words_at(one, at) or _words_at(other, at))
        and not any(first in group and second in group for group in _CONFUSED)
        for at, (first, second) in enumerate(zip(one, other, strict=True))
    )


def _words_at(stem: str, at: int) -> set[int]:
    """On which sides the character makes a word with its neighbour."""
    return {side for side in (-1, 0) if at + side >= 0 and is_word(stem[at + side : at + side + 2])}
