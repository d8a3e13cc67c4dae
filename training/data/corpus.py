"""Gathers every source of lines, and keeps what is tested on away from what is trained on."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from localguard.core.categories import LEARNED
from localguard.core.errors import BadInputError
from training.data import own, research_sets
from training.data.passes import apply_passes, read_passes
from training.data.patterns import fragments, generated_rows
from training.data.rows import FORUM, STAND_IN, Row, in_share, read_danmaku, read_rows
from training.data.upstream import Upstream

_HELD_OUT_SHARE = 0.12
KINDS_OF_FAULT = Path(__file__).parents[1] / "evaluation" / "kinds.jsonl"
_POOL = "pool"
_DICTIONARY_LINES = 100_000


@dataclass(frozen=True)
class Sources:
    upstream: Upstream
    # Holds `labelled/`, `context/` and `unlabelled.jsonl`; any of their files may be missing.
    bilibili: Path | None = None
    labelled: Sequence[Path] = ()
    # Unlabelled files, in any format that the product reads.
    danmaku: Sequence[Path] = ()
    # The public recipe: our written examples play the part of real lines.
    stand_ins: bool = False

    def path(self, name: str) -> Path | None:
        paths = self.bilibili.glob(f"{name}.jsonl*") if self.bilibili else ()
        return min(paths, default=None)

    def rows(self, name: str) -> list[Row]:
        path = self.path(name)
        return read_rows(path, labelled=not name.endswith("unlabelled")) if path else []

    def development_set(self) -> list[Row]:
        return self.rows("labelled/dev") + self.rows("context/dev")

    def unlabelled(self) -> list[Row]:
        own_lines = {row.text: row for path in self.danmaku for row in read_danmaku(path)}
        return [*self.rows("unlabelled"), *own_lines.values()]


@dataclass(frozen=True)
class Corpus:
    labelled: list[Row]
    unlabelled: list[Row]
    # For choosing between models and for fitting thresholds.
    held_out: list[Row]


def guide_examples() -> list[Row]:
    """The lines that define the categories. Never trained on, they reject a model, so they score none."""
    return read_rows(Path(__file__).with_name("guide_examples.jsonl"))


def set_aside(sources: Sources) -> list[Row]:
    """Real lines of the rare categories, which `labels/test.tsv` keeps for testing."""
    return apply_passes(_unknown(sources.unlabelled()), read_passes("test"))[0]


def load_corpus(sources: Sources) -> Corpus:
    passes = read_passes("passes/*")
    kept_for_tests, pool = apply_passes(_unknown(sources.unlabelled()), read_passes("test"))
    # Together these two files hold all that their videos have, so they show natural rates.
    whole_videos = [
        row if row.sample == FORUM else replace(row, sample="random") for row in sources.rows("context/train")
    ]
    whole_videos += _unknown(sources.rows("context/unlabelled"))
    real = [row for part in apply_passes([*_real(sources), *whole_videos, *pool], passes) for row in part]
    held_out = [row for row in real if _is_held_out(row) and len(row.unknown) < len(LEARNED)]
    if not any(row.harmless and row.sample in ("random", STAND_IN) for row in held_out):
        raise BadInputError(
            "Thresholds are fitted on harmless lines of held-out videos, and there are none. "
            "Give more labelled lines, from more videos, with --data or --labelled. "
            "`python -m training.rebuild` needs none."
        )
    harm, harm_test = research_sets.chinese_harm(sources.upstream)
    relabelled, research = apply_passes([*harm, *research_sets.offensive_comments(sources.upstream)], passes)

    tested = [*sources.development_set(), *kept_for_tests, *harm_test, *guide_examples()]
    tested += read_rows(KINDS_OF_FAULT, labelled=False)
    tested += [Row(text) for pair in research_sets.disguised_pairs(sources.upstream) for text in pair]
    taken = {key for row in tested for key in near_keys(row)}
    held_out_texts = {row.normalised for row in held_out}

    def trainable(rows: Iterable[Row], also_held_out: bool = False) -> list[Row]:
        return [
            row
            for row in rows
            if row.normalised
            and (also_held_out or row.normalised not in held_out_texts)
            and taken.isdisjoint(near_keys(row))
        ]

    real = trainable(row for row in real if not _is_held_out(row))
    labelled = [row for row in real if len(row.unknown) < len(LEARNED)]
    made = [
        *(() if sources.stand_ins else own.written_examples()),
        *generated_rows([row.normalised for row in labelled[:_DICTIONARY_LINES]]),
    ]
    stand_ins = [row.text for row in labelled if row.sample == STAND_IN]
    real += trainable(_unknown(map(Row, fragments(stand_ins))))
    labelled += trainable([*made, *relabelled, *research])
    # The commonest lines are a regression set: they are trained on even where a held-out video has them.
    labelled += trainable(sources.rows("labelled/common"), also_held_out=True)
    return Corpus(
        labelled,
        [row for row in real if len(row.unknown) == len(LEARNED)],
        # Budgets are spent on the lines drawn at random, and harmless stand-ins are the nearest to those.
        [
            replace(row, sample="random", video=STAND_IN) if row.sample == STAND_IN else row
            for row in held_out
        ],
    )


def _real(sources: Sources) -> list[Row]:
    rows = sources.rows("labelled/train") + [row for path in sources.labelled for row in read_rows(path)]
    if sources.stand_ins:
        rows += [replace(row, sample=STAND_IN) for row in own.written_examples()]
    return rows


def _unknown(rows: Iterable[Row]) -> list[Row]:
    """A line that names no video was drawn in no known way, and is never held out."""
    return [replace(row, unknown=LEARNED, sample=row.sample if row.video else _POOL) for row in rows]


def _is_held_out(row: Row) -> bool:
    """Whole videos and rooms. Comments come from too few videos for that, so they go one by one."""
    group = row.video if row.video and row.kind != "comment" else row.text
    return row.sample not in (_POOL, FORUM) and in_share(group, _HELD_OUT_SHARE)


def near_keys(row: Row) -> set[str]:
    """Two lines that share a key are the same but for case, width and symbols."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", row.text).casefold()))
    return {letters, row.normalised} - {""}
