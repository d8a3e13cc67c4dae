"""What "hide lines like this" reaches: near copies of an example, and what several examples share."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import ahocorasick

from localguard.core.errors import ModelError
from localguard.core.resources import MODELS, load_model
from localguard.detectors.spam.features import Vocabulary
from localguard.rules.matching import Hit, Matches
from localguard.text.normalisation import normalise
from localguard.text.spans import Span, merge_spans

# Weights say how much a character tells about a line. A rare Chinese one is the unit.
_COMMON = frozenset(
    "的了是我你他她它们这那不没有在就都也还又很好太真个一么什怎为啊呀吧吗呢哦啦哈嘛"
    "来去到说看要会能可以人大上下得着和与但最想觉知道样点多过把被给对"
)
_COMMON_WEIGHT, _LETTER_WEIGHT = 0.5, 0.35

# The least that is a phrase by itself. Lighter words are found only in a line that says little else.
_PHRASE = 2.5
# The least that a line must share with a longer example.
_FRAGMENT = 4.0
_MOST, _HALF = 0.7, 0.5
# A phrase of this weight is the point of the examples once this many of them hold it…
_CORES = ((2.0, 3), (3.0, 2))
# …if they were marked within this many examples of each other. Among hundreds, some share words by chance.
_NEAR = 12
# How much of a long shared phrase a line must hold.
_ENOUGH = 4.0
_SOUND_ALIKE_CHARACTERS = 3
_TWO_WORDS = 4
_COMPARED_CHARACTERS = 300

_EMOTE = re.compile(r"\[[^\[\]]{1,30}\]")
_NOT_WORDS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")
_REPETITION = re.compile(r"(.)\1{2,}|(.{2,12}?)\2+")


class _Shape(NamedTuple):
    words: str
    # The same, with one character for all that sound alike.
    sounds: str
    weights: list[float]


class Lookalikes:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._examples = [_shape(pattern) for pattern in patterns]
        self._by_words: dict[str, list[int]] = defaultdict(list)
        self._by_pair: dict[str, list[int]] = defaultdict(list)
        for place, example in enumerate(self._examples):
            self._by_words[example.words].append(place)
            for pair in _pairs(example.sounds):
                self._by_pair[pair].append(place)
        self._cores = ahocorasick.Automaton()
        for core, places in _shared_phrases(self._examples).items():
            self._cores.add_word(core, (core, places))
        self._cores.make_automaton()

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        matches = Matches()
        for text in texts:
            if places := self._resembled(_shape(text)):
                matches.hits[text] = [Hit(place, ((0, len(text)),)) for place in sorted(places)]
        return matches

    def _resembled(self, line: _Shape) -> set[int]:
        places = set(self._by_words.get(line.words, ()))
        shared: dict[int, set[str]] = defaultdict(set)
        for pair in _pairs(line.sounds) & self._by_pair.keys():
            for place in self._by_pair[pair]:
                shared[place].add(pair)
        places.update(
            place for place, pairs in shared.items() if _is_near(self._examples[place], line, pairs)
        )
        if shared and len(self._cores):
            for spelling in (line.words, line.sounds):
                for _, (core, holders) in self._cores.iter(spelling):
                    if spelling is line.words or len(core) > _SOUND_ALIKE_CHARACTERS:
                        places.update(holders)
        return places


def _is_near(example: _Shape, line: _Shape, pairs: set[str]) -> bool:
    of_example, of_line = _covered(example, pairs), _covered(line, pairs)
    example_share, line_share = of_example / sum(example.weights), of_line / sum(line.weights)
    if len(pairs) < _SOUND_ALIKE_CHARACTERS:
        # Two or three syllables sound like too much else.
        return example.words in line.words and (of_example >= _PHRASE or line_share >= _HALF)
    holds_example = example_share >= _MOST and (of_example >= _PHRASE or line_share >= _HALF)
    is_fragment = line_share >= _MOST and min(of_example, of_line) >= _FRAGMENT
    return holds_example or is_fragment


def _covered(shape: _Shape, pairs: set[str]) -> float:
    starts = [start for start in range(len(shape.sounds)) if shape.sounds[start : start + 2] in pairs]
    return sum(shape.weights[index] for index in {*starts, *(start + 1 for start in starts)})


def _shared_phrases(examples: Sequence[_Shape]) -> dict[str, set[int]]:
    """What a line must hold to be like several examples at once, and the examples behind it."""
    cores: dict[str, set[int]] = defaultdict(set)
    # One line marked twice is no second opinion.
    unexplained = sorted({example.words: place for place, example in enumerate(examples)}.values())
    for weight, needed in _CORES:
        windows = {place: list(_windows(examples[place], (0, None), weight)) for place in unexplained}
        holders = defaultdict(list)
        for place, spans in windows.items():
            for phrase in {examples[place].sounds[start:end] for start, end in spans}:
                holders[phrase].append(place)
        agreed = {(phrase, place) for phrase, places in holders.items() for place in _near(places, needed)}
        for place, spans in windows.items():
            example = examples[place]
            shared = [span for span in spans if (example.sounds[slice(*span)], place) in agreed]
            for run in merge_spans(shared):
                # The whole of a short phrase, so that 确认存活 does not reach every 确认.
                for start, end in list(_windows(example, run, _ENOUGH)) or [run]:
                    spelling = example.sounds if end - start > _SOUND_ALIKE_CHARACTERS else example.words
                    cores[spelling[start:end]].add(place)
                if len(phrase := example.words[slice(*run)]) == _TWO_WORDS:
                    # 确认存活 is also written 存活确认.
                    cores[phrase[2:] + phrase[:2]].add(place)
        # What just two of three such examples have in common besides is an aside.
        explained = {place for _, place in agreed}
        unexplained = [place for place in unexplained if place not in explained]
    return cores


def _near(places: Sequence[int], needed: int) -> set[int]:
    groups = (places[start : start + needed] for start in range(len(places) - needed + 1))
    return {place for group in groups if group[-1] - group[0] < _NEAR for place in group}


def _windows(shape: _Shape, within: tuple[int, int | None], weight: float) -> Iterator[Span]:
    """From each character on, the shortest run that has `weight`."""
    indices = range(len(shape.words))[slice(*within)]
    for start in indices:
        total = 0.0
        for end in range(start, indices.stop):
            total += shape.weights[end]
            if total >= weight:
                yield start, end + 1
                break


def _pairs(text: str) -> set[str]:
    return {text[start : start + 2] for start in range(len(text) - 1)}


def _shape(text: str) -> _Shape:
    normalised = normalise(text)[:_COMPARED_CHARACTERS]
    words = _NOT_WORDS.sub("", _EMOTE.sub("", normalised)) or normalised
    if not words.isdigit():
        words = _NUMBER.sub("0", words)
    words = _REPETITION.sub(lambda run: run[2] or run[1] * 2, words)
    return _Shape(words, words.translate(_sound_table()), list(map(_weight, words)))


def _weight(character: str) -> float:
    return _COMMON_WEIGHT if character in _COMMON else _LETTER_WEIGHT if character < "\u2e80" else 1


@cache
def _sound_table() -> dict[int, str]:
    try:
        vocabulary = load_model(Vocabulary.load, MODELS / "spam" / "vocabulary.json")
    except ModelError:
        # The small model's slot reports the damage. The rules go on, without homophones.
        return {}
    first_of: dict[int, str] = {}
    return {
        ord(character): first_of.setdefault(sound, character)
        for row, sound in zip(vocabulary.rows, vocabulary.sounds.tolist(), strict=True)
        for character in row
        if "\u4e00" <= character <= "\u9fff"
    }
