"""Which parts of a text are shaped like a poem, and where each form would hide a message."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, fold_characters, own_words

FORMS = ("head", "tail", "middle", "diagonal", "corner")
WIDTHS = (5, 7)
MOST_EVEN_LINES = 8
FEWEST_UNEVEN_LINES, MOST_UNEVEN_LINES = 4, 12
# Only its head can hide anything, and the tagger does no better for seeing more.
_READ_OF_UNEVEN_LINE = 6

_HAN = "\u3400-\u9fff"
# An emote and a title are matched so that they are not taken for lines. Letters and digits end no line.
_LINE = re.compile(rf"\[[^\[\]\s]{{1,20}}\]|《[^》]{{1,20}}》|([{_HAN}]+)(?:[A-Za-z0-9]+[{_HAN}]+)*")
# Two lines of one width, or four of any. This is all that most texts cost.
_GATE = re.compile(
    rf"(?<![{_HAN}])[{_HAN}]{{2}}(?:[{_HAN}]{{3}}(?:[{_HAN}]{{2}})?[^{_HAN}]++[{_HAN}]{{5}}"
    rf"|(?:[{_HAN}]*+[^{_HAN}]++[{_HAN}]){{3}})"
)
_INTRODUCTION = re.compile(r"[^：:]{1,40}[：:](?=[^：:]*\Z)")
# Kana would cut Japanese into lines of kanji. A few may be an emoticon.
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_MOST_KANA = 3
_SHORTEST_TEXT = 11
_WINDOW_STEP = 6


class Poem(NamedTuple):
    # In simplified characters.
    lines: tuple[str, ...]
    # Where each line starts in the text.
    starts: tuple[int, ...] = ()

    @property
    def characters(self) -> str:
        return "".join(self.lines)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(map(len, self.lines))

    def in_text(self, positions: Sequence[int]) -> tuple[int, ...]:
        """Carries positions among `characters` back to the text."""
        origins = [
            start + at for start, line in zip(self.starts, self.lines, strict=True) for at in range(len(line))
        ]
        return tuple(origins[position] for position in positions)


def may_hold_poem(text: str) -> bool:
    return len(text) >= _SHORTEST_TEXT and _GATE.search(text, 0, MAX_JUDGED_CHARACTERS) is not None


def find_poems(text: str, kind: str) -> list[Poem]:
    """Overlapping guesses, because a sentence before a poem can look like its first line."""
    if not may_hold_poem(text):
        return []
    start, end = own_words(text, kind)
    if len(_KANA.findall(text, start, end)) > _MOST_KANA:
        return []
    introduction = _INTRODUCTION.match(text, start, end)
    return (introduction and _poems_in(text, introduction.end(), end)) or _poems_in(text, start, end)


def _poems_in(text: str, start: int, end: int) -> list[Poem]:
    runs = [(match[1], match.start()) for match in _LINE.finditer(text, start, end) if match[1]]
    even = list(_even_parts(runs))
    parts = [(part, max(WIDTHS)) for part in even]
    parts += [(part, _READ_OF_UNEVEN_LINE) for part in _uneven_parts(runs) if part not in even]
    return [
        Poem(tuple(fold_characters(line[:most]) for line, _ in part), tuple(start for _, start in part))
        for part, most in parts
        if _is_verse([line for line, _ in part])
    ]


def _is_verse(lines: list[str]) -> bool:
    """A chant repeats its lines, and stray characters are no lines."""
    real = len({line for line in lines if len(line) > 1})
    return real >= min(len(lines), FEWEST_UNEVEN_LINES) and 4 * real >= 3 * len(lines)


def _even_parts(runs: list[tuple[str, int]]) -> Iterator[list[tuple[str, int]]]:
    for width, group in groupby(runs, lambda run: len(run[0])):
        block = list(group)
        # Amid more prose, two clauses of one length are chance.
        if len(block) == 2 and len(runs) > 4:
            continue
        guesses = (block, block[1:], block[:-1]) if len(block) % 2 else (block,)
        yield from (part for part in guesses if width in WIDTHS and 2 <= len(part) <= MOST_EVEN_LINES)


def _uneven_parts(runs: list[tuple[str, int]]) -> Iterator[list[tuple[str, int]]]:
    if len(runs) >= FEWEST_UNEVEN_LINES:
        last = max(0, len(runs) - MOST_UNEVEN_LINES)
        yield from (runs[at : at + MOST_UNEVEN_LINES] for at in (*range(0, last, _WINDOW_STEP), last))


@lru_cache(maxsize=256)
def form_positions(widths: tuple[int, ...]) -> dict[str, list[int]]:
    """For each form that lines of these widths allow, its positions among the poem's characters."""
    heads, width = [0, *accumulate(widths[:-1])], widths[0]
    if set(widths) != {width} or width not in WIDTHS or len(widths) > MOST_EVEN_LINES:
        return {"head": heads}
    positions = {
        "head": heads,
        "tail": [head + width - 1 for head in heads],
        "middle": [head + width // 2 for head in heads],
        "corner": [0, width - 1, heads[-1], heads[-1] + width - 1],
    }
    if len(widths) <= width:
        positions["diagonal"] = [head + number for number, head in enumerate(heads)]
    return positions
