"""A line with what is known of it, and the JSON Lines files that hold such lines."""

import gzip
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from localguard.core.categories import LEARNED
from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Kind, describe
from localguard.formats.reading import file_items, read_file
from localguard.text.normalisation import normalise

Floats = NDArray[np.float32]
Record = TypeVar("Record")
UNSURE_TARGET = 0.5
# The samples that were not posted on bilibili.
OTHER_SOURCES = ("written", "generated", "chineseharm", "cold", "swsr")
# A written line that is treated as a real one, where there are no others.
STAND_IN = "stand-in"
# Posts from other sites. They are read as comments, but show nothing of bilibili's rates.
FORUM = "forum"


@dataclass(frozen=True)
class Row:
    text: str
    labels: tuple[str, ...] = ()
    unsure: tuple[str, ...] = ()
    # Categories that nobody looked for in this line.
    unknown: tuple[str, ...] = ()
    kind: Kind = "danmaku"
    sample: str = "random"
    video: str = ""
    count: int = 1
    title: str = ""
    parent: str = ""
    # In the order of `LEARNED`: the mean over several labelling passes, where there were several.
    agreement: tuple[float, ...] = ()
    # A written line of a kind that real data hardly has.
    is_scarce: bool = False

    def __post_init__(self) -> None:
        if strange := {*self.labels, *self.unsure, *self.unknown} - set(LEARNED):
            raise ValueError(f"{', '.join(sorted(strange))} is not among {', '.join(LEARNED)}")

    @cached_property
    def normalised(self) -> str:
        return normalise(self.text, self.kind)

    @property
    def is_real(self) -> bool:
        return self.sample not in OTHER_SOURCES

    @property
    def source(self) -> str:
        return self.video.partition("/")[0]

    @property
    def is_hostile(self) -> bool:
        return "abuse" in self.labels or "quarrel" in self.labels

    @property
    def harmless(self) -> bool:
        return not (self.labels or self.unsure or self.unknown)


_ROW, _OBJECT = TypeAdapter(Row), TypeAdapter(dict[str, object])


def read_records(path: Path, shape: type[Record]) -> Iterator[Record]:
    return _parsed_lines(path, TypeAdapter(shape).validate_json)


def read_rows(path: Path, *, labelled: bool = True) -> list[Row]:
    def parse(line: str) -> Row:
        fields = _OBJECT.validate_json(line)
        if fields.get("kind") == FORUM:
            fields |= {"kind": "comment", "sample": FORUM}
        row = _ROW.validate_python({name: value for name, value in fields.items() if value is not None})
        # A misspelt key would make every line harmless.
        if labelled and "labels" not in fields:
            raise ValueError('"labels" is missing; a harmless line has [].')
        return row

    return list(_parsed_lines(path, parse))


def read_danmaku(path: Path) -> Iterator[Row]:
    for item in file_items(read_file(path), path.name):
        if isinstance(item, BadItem):
            raise BadInputError(f"{path}: {item.error}")
        # A text that was cut in the middle of an emoji holds a lone surrogate, which nothing can hash.
        yield Row(item.text.encode(errors="ignore").decode(), kind=item.kind)


def _parsed_lines(path: Path, parse: Callable[[str], Record]) -> Iterator[Record]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield parse(line)
            except ValueError as error:
                cause = describe(error) if isinstance(error, ValidationError) else error
                raise BadInputError(f"{path}, line {number}: {cause}") from None


def text_hash(text: str) -> str:
    """Names a line without repeating it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def in_share(name: str, share: float) -> bool:
    """Picks the same `share` of all names on every run, whatever else is in the data."""
    return int(text_hash(name), 16) / 16**12 < share


def targets(rows: Sequence[Row]) -> Floats:
    """[rows, categories]: 1, 0, `UNSURE_TARGET` or the passes' mean, and NaN where unknown."""
    values = np.zeros((len(rows), len(LEARNED)), dtype=np.float32)
    for index, row in enumerate(rows):
        if row.agreement:
            values[index] = row.agreement
            continue
        for categories, value in ((row.unknown, np.nan), (row.unsure, UNSURE_TARGET), (row.labels, 1)):
            for category in categories:
                values[index, LEARNED.index(category)] = value
    return values
