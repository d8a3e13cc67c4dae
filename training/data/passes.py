"""Our model labels for lines that we may not copy, kept by the text's hash, one file a labelling pass."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from localguard.core.categories import LEARNED
from training.data.rows import UNSURE_TARGET, Row, text_hash

_FOLDER = Path(__file__).with_name("labels")
# In the order of `LEARNED`.
_CODES = "AQLDJS"
# The line exposes a private person, or is sexual about minors. Nothing learns from it.
_DROP = "X"
_SURE_FROM = 0.66

# By hash, each pass's codes.
Passes = Mapping[str, Sequence[str]]


def read_passes(pattern: str) -> Passes:
    """A line of `labels/<pattern>.tsv` is a hash, then one letter a category, in lower case where unsure."""
    passes = defaultdict(list)
    for path in sorted(_FOLDER.glob(f"{pattern}.tsv")):
        for line in path.read_text(encoding="ascii").splitlines():
            digest, _, codes = line.partition("\t")
            passes[digest].append(codes)
    return passes


def apply_passes(rows: Iterable[Row], passes: Passes) -> tuple[list[Row], list[Row]]:
    """The rows that `passes` names, and the others. A row's own labels count as one more pass."""
    named, others = [], []
    for row in rows:
        if not (ours := passes.get(text_hash(row.text))):
            others.append(row)
        elif not any(_DROP in codes for codes in ours):
            labels, unsure, agreement = _merged((*ours, *_own_pass(row)))
            named.append(replace(row, labels=labels, unsure=unsure, unknown=(), agreement=agreement))
    return named, others


def _own_pass(row: Row) -> tuple[str, ...]:
    """A research set leaves categories unknown, and means something wider by the rest."""
    if row.unknown:
        return ()
    codes = (
        code if name in row.labels else code.lower() * (name in row.unsure)
        for code, name in zip(_CODES, LEARNED, strict=True)
    )
    return ("".join(codes),)


@cache
def _merged(passes: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...], tuple[float, ...]]:
    means = {
        name: fmean(1 if code in codes else UNSURE_TARGET * (code.lower() in codes) for codes in passes)
        for code, name in zip(_CODES, LEARNED, strict=True)
    }
    labels = tuple(name for name, mean in means.items() if mean >= _SURE_FROM)
    unsure = tuple(name for name, mean in means.items() if 0 < mean < _SURE_FROM)
    return labels, unsure, tuple(means.values())
