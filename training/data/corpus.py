"""Gathers every source of lines, and keeps what is tested on away from what is trained on."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from localguard.categories import LEARNED
from localguard.errors import BadInputError
from training.data import own, research_sets
from training.data.patterns import generated_rows
from training.data.rows import Row, in_share, read_rows
from training.data.upstream import Upstream

_HELD_OUT_SHARE = 0.17
_GUIDE_EXAMPLES = Path(__file__).with_name("guide_examples.jsonl")


@dataclass(frozen=True)
class Sources:
    upstream: Upstream
    # Holds `labelled/{train,dev,common}.jsonl` and `unlabelled.jsonl`; any of them may be missing.
    bilibili: Path | None = None
    labelled: Sequence[Path] = ()

    def rows(self, name: str) -> list[Row]:
        path = self.bilibili and self.bilibili / f"{name}.jsonl"
        return read_rows(path) if path and path.exists() else []


@dataclass(frozen=True)
class Corpus:
    labelled: list[Row]
    unlabelled: list[Row]
    # Whole videos, for choosing between models and for fitting thresholds.
    held_out: list[Row]


def load_corpus(sources: Sources) -> Corpus:
    real = sources.rows("labelled/train") + [row for path in sources.labelled for row in read_rows(path)]
    held_out = [row for row in real if in_share(row.video or row.text, _HELD_OUT_SHARE)]
    if not any(row.harmless and row.sample == "random" for row in held_out):
        raise BadInputError(
            "Thresholds are fitted on harmless lines of held-out videos, and there are none. "
            "Give more labelled lines, from more videos, with --data or --labelled."
        )
    set_aside, pool = own.apply_labels(sources.rows("unlabelled"), own.read_labels("test"))
    newly_labelled, pool = own.apply_labels(pool, own.read_labels("train"))
    harm, harm_test = research_sets.chinese_harm(sources.upstream)

    tested = [*sources.rows("labelled/dev"), *set_aside, *harm_test, *read_rows(_GUIDE_EXAMPLES)]
    tested += [Row(text) for pair in research_sets.disguised_pairs(sources.upstream) for text in pair]
    taken = {key for row in tested for key in _near_keys(row)}
    held_out_texts = {row.normalised for row in held_out}

    def trainable(rows: Iterable[Row]) -> list[Row]:
        return [
            row
            for row in rows
            if row.normalised and row.normalised not in held_out_texts and taken.isdisjoint(_near_keys(row))
        ]

    labelled = trainable(
        [
            *real,
            *newly_labelled,
            *own.written_examples(),
            *generated_rows([row.normalised for row in real]),
            *harm,
            *research_sets.offensive_comments(sources.upstream),
        ]
    )
    # The commonest lines are a regression set: they are trained on even where a held-out video has them.
    labelled += [
        row for row in sources.rows("labelled/common") if row.normalised and taken.isdisjoint(_near_keys(row))
    ]
    return Corpus(
        labelled, trainable(replace(row, unknown=LEARNED, sample="unlabelled") for row in pool), held_out
    )


def _near_keys(row: Row) -> set[str]:
    """Two lines that share a key are the same but for case, width and symbols."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", row.text).casefold()))
    return {letters, row.normalised} - {""}
