"""Makes poems that hide a phrase, and just as many ways of making ones that hide nothing."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from pypinyin import lazy_pinyin

from localguard.detectors.acrostic.shapes import (
    FEWEST_UNEVEN_LINES,
    MOST_UNEVEN_LINES,
    WIDTHS,
    Poem,
    find_poems,
    form_positions,
)
from training.acrostic.material import Part, Sample

# How often a poem has 2 to 8 lines.
_LINE_COUNTS = {2: 8, 3: 3, 4: 58, 5: 4, 6: 9, 7: 3, 8: 15}
_KINDS = {"acrostic": 50, "decoy": 24, "poem": 12, "prose": 12, "written": 2}
_UNEVEN_SHARE = 0.18
_WRITTEN_PHRASE_SHARE = 0.2
_HOMOPHONE_SHARE = 0.15
_PLANTED_SHARE = 0.4

Key = TypeVar("Key")


class Maker:
    """A decoy is made exactly as an acrostic is, from characters of phrases that spell nothing together.

    So lines from different poems, a planted character or a modern word give nothing away.
    """

    def __init__(self, part: Part, seed: int) -> None:
        self._part, self._rng = part, random.Random(seed)
        self._poems: dict[int, list[Poem]] = {
            width: [poem for poem in part.poems if set(poem.widths) == {width}] for width in WIDTHS
        }
        self._lines_with = defaultdict(list)
        for line in (line for poems in self._poems.values() for poem in poems for line in poem.lines):
            for at, character in enumerate(line):
                self._lines_with[len(line), at, character].append(line)
        self._clauses_from = _grouped(part.clauses, [clause[0] for clause in part.clauses])
        self._real, self._written = (
            _grouped([row.text for row in rows], [len(row.text) for row in rows])
            for rows in (part.real_phrases, part.written_phrases)
        )
        poetic = [character for poem in part.poems[:3000] for character in poem.characters]
        self._sound = {character: lazy_pinyin(character)[0] for character in {*poetic, *self._clauses_from}}
        self._sounding = _grouped(poetic, [self._sound[character] for character in poetic])

    def sample(self, kind: str | None = None) -> Sample:
        rng = self._rng
        match kind or rng.choices(list(_KINDS), list(_KINDS.values()))[0]:
            case "poem":
                return Sample(Poem(rng.choice(self._part.poems).lines[: rng.choice((2, 4, 4, 8, 8, 12))]))
            case "prose":
                row = rng.choice(self._part.prose)
                return Sample(Poem(rng.choice(find_poems(row.text, row.kind)).lines))
            case "written":
                return rng.choice(self._part.written_poems)
            case made:
                make = self._uneven if rng.random() < _UNEVEN_SHARE else self._even
                sample = make(decoy=made == "decoy")
                return Sample(sample.poem) if made == "decoy" else sample

    def hiding(self, phrase: str) -> Sample:
        """An even poem with a line for each of the phrase's characters."""
        width = self._rng.choice(WIDTHS)
        forms = [
            positions
            for positions in form_positions((width,) * len(phrase)).values()
            if len(positions) == len(phrase)
        ]
        return self._assembled(phrase, self._rng.choice(forms), width, len(phrase))

    def _even(self, *, decoy: bool) -> Sample:
        width, count = self._rng.choice(WIDTHS), self._line_count(2)
        positions = self._rng.choice(list(form_positions((width,) * count).values()))
        return self._assembled(self._phrase(len(positions), decoy), positions, width, count)

    def _assembled(self, phrase: str, positions: Sequence[int], width: int, count: int) -> Sample:
        rng = self._rng
        lines = self._consecutive_lines(width, count)
        if rng.random() > _PLANTED_SHARE:
            for position, character in zip(positions, phrase, strict=True):
                if fitting := self._lines_with.get((width, position % width, character)):
                    lines[position // width] = rng.choice(fitting)
        characters = list("".join(lines))
        for position, character in zip(positions, phrase, strict=True):
            characters[position] = character
        text = "".join(characters)
        return Sample(
            Poem(tuple(text[at : at + width] for at in range(0, len(text), width))), tuple(positions)
        )

    def _uneven(self, *, decoy: bool) -> Sample:
        rng, clauses = self._rng, self._part.clauses
        count = (
            rng.randint(9, MOST_UNEVEN_LINES)
            if rng.random() < 0.08
            else self._line_count(FEWEST_UNEVEN_LINES)
        )
        phrase = self._phrase(count, decoy)
        if rng.random() < 0.25:
            bodies = self._consecutive_lines(rng.choice(WIDTHS), count)
        else:
            bodies = [rng.choice(self._clauses_from.get(character) or clauses) for character in phrase]
        before = rng.choices(clauses, k=min(rng.choice((0, 0, 0, 1, 1, 2)), MOST_UNEVEN_LINES - count))
        lines = [*before, *(character + body[1:] for character, body in zip(phrase, bodies, strict=True))]
        lines += rng.choices(clauses, k=rng.random() < 0.12 and len(lines) < MOST_UNEVEN_LINES)
        poem = Poem(tuple(lines))
        return Sample(poem, tuple(form_positions(poem.widths)["head"][len(before) :][:count]))

    def _line_count(self, fewest: int) -> int:
        counts = [count for count in _LINE_COUNTS if count >= fewest]
        return self._rng.choices(counts, [_LINE_COUNTS[count] for count in counts])[0]

    def _consecutive_lines(self, width: int, count: int) -> list[str]:
        lines: list[str] = []
        while len(lines) < count:
            lines += self._rng.choice(self._poems[width]).lines
        return lines[:count]

    def _phrase(self, length: int, decoy: bool) -> str:
        rng = self._rng
        written = rng.random() < _WRITTEN_PHRASE_SHARE and self._written.get(length)
        pool = (
            written or self._real.get(length) or [(clause * length)[:length] for clause in self._part.clauses]
        )
        characters = (
            [rng.choice(rng.choice(pool)) for _ in range(length)] if decoy else list(rng.choice(pool))
        )
        if rng.random() < _HOMOPHONE_SHARE:
            for at in rng.sample(range(length), rng.randint(1, max(1, length // 2))):
                characters[at] = rng.choice(
                    self._sounding.get(self._sound.get(characters[at], "")) or characters[at]
                )
        return "".join(characters)


def _grouped(texts: Sequence[str], keys: Sequence[Key]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for text, key in zip(texts, keys, strict=True):
        groups[key].append(text)
    return dict(groups)
