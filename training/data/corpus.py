"""Gathers every source of lines, and keeps what is tested on away from what is trained on."""

import unicodedata
from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from localguard.core.categories import LEARNED
from localguard.core.errors import BadInputError
from training.data import own, research_sets
from training.data.patterns import generated_rows
from training.data.rows import STAND_IN, Row, in_share, read_danmaku, read_rows
from training.data.upstream import Upstream

_HELD_OUT_SHARE = 0.17


@dataclass(frozen=True)
class Sources:
    upstream: Upstream
    # Holds `labelled/{train,dev,common}.jsonl` and `unlabelled.jsonl`; any of them may be missing.
    bilibili: Path | None = None
    labelled: Sequence[Path] = ()
    # Unlabelled files, in any format that the product reads.
    danmaku: Sequence[Path] = ()
    # The public recipe: our written examples play the part of real lines.
    stand_ins: bool = False

    def path(self, name: str) -> Path | None:
        path = self.bilibili and self.bilibili / f"{name}.jsonl"
        return path if path and path.exists() else None

    def rows(self, name: str) -> list[Row]:
        path = self.path(name)
        return read_rows(path, labelled=name != "unlabelled") if path else []

    def unlabelled(self) -> list[Row]:
        own_lines = {row.text: row for path in self.danmaku for row in read_danmaku(path)}
        return [*self.rows("unlabelled"), *own_lines.values()]


@dataclass(frozen=True)
class Corpus:
    labelled: list[Row]
    unlabelled: list[Row]
    # Whole videos, for choosing between models and for fitting thresholds.
    held_out: list[Row]


def guide_examples() -> list[Row]:
    """The lines that define the categories. They are a test, so they are never trained on."""
    return read_rows(Path(__file__).with_name("guide_examples.jsonl"))


def set_aside(sources: Sources, name: str) -> list[Row]:
    """The pool's lines that `labels/<name>.tsv` keeps for testing."""
    return _split_pool(sources, name)[0]


def held_out_rows(sources: Sources) -> list[Row]:
    """Budgets are spent on the lines drawn at random, and harmless stand-ins are the nearest to those."""
    return [
        replace(row, sample="random") if row.sample == STAND_IN and row.harmless else row
        for row in _real(sources)
        if in_share(row.video or row.text, _HELD_OUT_SHARE)
    ]


def load_corpus(sources: Sources) -> Corpus:
    real, held_out = _real(sources), held_out_rows(sources)
    if not any(row.harmless and row.sample == "random" for row in held_out):
        raise BadInputError(
            "Thresholds are fitted on harmless lines of held-out videos, and there are none. "
            "Give more labelled lines, from more videos, with --data or --labelled. "
            "`python -m training.rebuild` needs none."
        )
    kept_for_tests, pool = _split_pool(sources, "test", "comments")
    our_labels = own.read_labels("train")
    newly_labelled, pool = own.apply_labels(pool, our_labels)
    harm, harm_test = research_sets.chinese_harm(sources.upstream)
    research = [*harm, *research_sets.offensive_comments(sources.upstream)]
    relabelled, research = own.apply_labels(research, our_labels)

    tested = [*sources.rows("labelled/dev"), *kept_for_tests, *harm_test, *guide_examples()]
    tested += [Row(text) for pair in research_sets.disguised_pairs(sources.upstream) for text in pair]
    taken = {key for row in tested for key in near_keys(row)}
    held_out_texts = {row.normalised for row in held_out}

    def trainable(rows: Iterable[Row]) -> list[Row]:
        return [
            row
            for row in rows
            if row.normalised and row.normalised not in held_out_texts and taken.isdisjoint(near_keys(row))
        ]

    labelled = trainable(
        [
            *real,
            *newly_labelled,
            *(() if sources.stand_ins else own.written_examples()),
            *generated_rows([row.normalised for row in real]),
            *relabelled,
            *research,
        ]
    )
    # The commonest lines are a regression set: they are trained on even where a held-out video has them.
    labelled += [
        row for row in sources.rows("labelled/common") if row.normalised and taken.isdisjoint(near_keys(row))
    ]
    return Corpus(labelled, trainable(pool), held_out)


def _real(sources: Sources) -> list[Row]:
    rows = sources.rows("labelled/train") + [row for path in sources.labelled for row in read_rows(path)]
    if sources.stand_ins:
        rows += [replace(row, sample=STAND_IN) for row in own.written_examples()]
    return rows


def _split_pool(sources: Sources, *names: str) -> tuple[list[Row], list[Row]]:
    """The unlabelled lines that those files of labels set aside, and the others."""
    pool = [replace(row, unknown=LEARNED, sample="pool") for row in sources.unlabelled()]
    return own.apply_labels(pool, ChainMap(*map(own.read_labels, reversed(names))))


def near_keys(row: Row) -> set[str]:
    """Two lines that share a key are the same but for case, width and symbols."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", row.text).casefold()))
    return {letters, row.normalised} - {""}
