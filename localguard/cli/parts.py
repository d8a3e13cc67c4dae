"""Judges a file of any length in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from localguard.core.item import BadItem, Item
from localguard.core.verdict import Verdict
from localguard.formats.records import Record

Judge = Callable[[Sequence[Item | BadItem]], list[Verdict]]
Part = list[tuple[Record, Verdict]]

_PART_ITEMS = 50_000
_PART_CHARACTERS = 16 * 2**20


def judge_in_parts(records: Iterable[Record], judge: Judge, *, overlap: bool = True) -> Iterator[Part]:
    """Each record once, in order. An ordinary file is one part.

    Parts overlap, so that a line is judged with a tenth of a part on either side: a flood shows in the lines
    before it, but a crowd or a run of subtitles may show only in those after. Merging takes parts that do
    not overlap, or a copy could be counted in two.
    """
    window: list[Record] = []
    settled = characters = 0

    def part(end: int) -> Part:
        return list(zip(window, judge([record.item for record in window]), strict=True))[settled:end]

    for record in records:
        if len(window) == _PART_ITEMS or characters > _PART_CHARACTERS:
            margin = len(window) // 10 if overlap else 0
            yield part(len(window) - margin)
            window, settled = window[len(window) - 2 * margin :], margin
            characters = sum(map(_characters, window))
        window.append(record)
        characters += _characters(record)
    yield part(len(window))


def _characters(record: Record) -> int:
    item = record.item
    if isinstance(item, BadItem):
        return record.byte_range[1] - record.byte_range[0]
    return len(item.text) + len(str(item.id)) + len(str(item.sender)) + sum(map(len, item.protect))
