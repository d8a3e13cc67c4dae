"""Poems, prose and phrases, each split so that nothing of a test is ever trained on."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pypinyin.phrases_dict import phrases_dict

from localguard.detectors.acrostic.shapes import MOST_UNEVEN_LINES, Poem, find_poems, form_positions
from localguard.text.normalisation import fold_characters
from training.data import own
from training.data.corpus import Corpus, Sources
from training.data.rows import Row, in_share
from training.data.upstream import Upstream

_CLAUSE = re.compile("[\u3400-\u9fff]+")
_TEST_SHARE = 0.15
# Of the short lines, this share becomes phrases. All else is counted, so no phrase has counted itself.
_PHRASE_SHARE = {"written": 0.75, "real": 0.3}


class Sample(NamedTuple):
    poem: Poem
    # Of the message, among the poem's characters. None where it hides nothing.
    positions: tuple[int, ...] = ()

    @property
    def message(self) -> str:
        return "".join(self.poem.characters[position] for position in self.positions)


@dataclass(frozen=True)
class Part:
    """All that one side, training or test, may use."""

    poems: list[Poem]
    written_poems: list[Sample]
    # Real lines and comments that are shaped like a poem, lyrics among them.
    prose: list[Row]
    clauses: list[str]
    real_phrases: list[Row]
    written_phrases: list[Row]


@dataclass(frozen=True)
class Material:
    training: Part
    test: Part
    # What `Phrasing` is counted from.
    counted: list[str]


def development_poems(sources: Sources) -> list[dict]:
    path = sources.bilibili and sources.bilibili.parent / "acrostics" / "dev.jsonl"
    return (
        list(map(json.loads, path.read_text(encoding="utf-8").splitlines())) if path and path.exists() else []
    )


def gather(sources: Sources, corpus: Corpus) -> Material:
    reserved = {poem["hidden"] for poem in development_poems(sources)}
    rows = [row for row in (*corpus.labelled, *corpus.unlabelled) if "junk" not in row.labels]
    clauses = {clause: row for row in rows for clause in _CLAUSE.findall(fold_characters(row.text))}
    messages = {row.text: row for row in own.written_examples("messages")}
    written_poems = [sample for sample in _written_poems() if sample.message not in reserved]
    in_poems = {sample.message for sample in written_poems}

    whole_lines = {row.text: row for row in rows if row.is_real and row.text in clauses}

    def is_phrase(text: str) -> bool:
        share = (
            _PHRASE_SHARE["written"] if text in messages else _PHRASE_SHARE["real"] * (text in whole_lines)
        )
        return text in in_poems or (2 <= len(text) <= MOST_UNEVEN_LINES and in_share(f"phrase {text}", share))

    poems = list(tang_poems(sources.upstream))
    prose = [row for row in rows if row.is_real and find_poems(row.text, row.kind)]

    def part(tested: bool) -> Part:
        def ours(name: str) -> bool:
            return name not in reserved and in_share(name, _TEST_SHARE) == tested

        def phrases(candidates: Iterable[Row]) -> list[Row]:
            return [row for row in candidates if is_phrase(row.text) and ours(row.text)]

        return Part(
            [poem for poem in poems if ours(poem.lines[0])],
            [sample for sample in written_poems if ours(sample.message or sample.poem.characters)],
            [row for row in prose if ours(row.text)],
            [
                clause
                for clause, row in clauses.items()
                if row.is_real and 2 <= len(clause) <= 14 and ours(clause)
            ],
            phrases(whole_lines.values()),
            phrases(messages.values()),
        )

    words = map(fold_characters, filter(_CLAUSE.fullmatch, phrases_dict))
    counted = [text for text in (*clauses, *messages, *words) if not is_phrase(text) and text not in reserved]
    return Material(part(False), part(True), counted)


def tang_poems(upstream: Upstream) -> Iterator[Poem]:
    for path in upstream.pins["tang-poems"]["sha256"]:
        for entry in json.loads(upstream.read("tang-poems", path)):
            text = "".join(entry["paragraphs"])
            # Anything else is an editor's note, or marks a lost character.
            if re.fullmatch("(?:[\u3400-\u9fff]+[，。？！]){2,}", text):
                yield Poem(tuple(_CLAUSE.findall(fold_characters(text))))


def _written_poems() -> Iterator[Sample]:
    """`poems.tsv`: the form or `none`, the message, and the lines."""
    for entry in Path(own.__file__).with_name("poems.tsv").read_text(encoding="utf-8").splitlines():
        form, _, lines = entry.split("\t")
        poem = Poem(tuple(lines.split()))
        yield Sample(poem, tuple(form_positions(poem.widths).get(form, ())))
