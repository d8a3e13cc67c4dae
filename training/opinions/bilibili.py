"""Model-labelled opinions in real lines, and model-written lines about names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from localguard.core.opinion import Opinion, Polarity
from localguard.text.spans import Span
from training.data.corpus import Sources
from training.data.rows import read_records, text_hash
from training.opinions.sentences import Parts, Sentence, Tuple

PLACEHOLDER = re.compile("[ⒶⒷⒸ]")
_DATA = Path(__file__).parents[1] / "data"
_SIGNS: dict[str, Polarity] = {"+": "positive", "-": "negative", "=": "neutral"}


class _Labelled(BaseModel):
    text: str
    opinions: list[Opinion]


class NamesLine(BaseModel):
    text: str
    type: str
    # Whether the line is negative about each.
    names: dict[str, bool]


def labelled(sources: Sources, part: str) -> list[Sentence]:
    path = sources.path(f"opinions/{part}")
    lines = read_records(path, _Labelled) if path else ()
    return [Sentence(line.text, "bilibili", tuple(map(Tuple.of, line.opinions))) for line in lines]


def names_test(sources: Sources) -> list[NamesLine]:
    path = sources.path("opinions/names")
    return list(read_records(path, NamesLine)) if path else []


def with_our_labels(texts: Iterable[str]) -> Iterator[Sentence]:
    """`labels/opinions.tsv`: a hash, the names' spans, and `sign|target|expression|holder` in spans."""
    lines = (_DATA / "labels" / "opinions.tsv").read_text(encoding="ascii").splitlines()
    labels = {digest: fields for digest, *fields in (line.split("\t") for line in lines)}
    for text in texts:
        if (digest := text_hash(text)) in labels:
            names, *fields = labels[digest] or [""]
            opinions = (
                Tuple(_spans(holder), _spans(target), _spans(expression), _SIGNS[sign])
                for sign, target, expression, holder in (field.split("|") for field in fields)
            )
            yield Sentence(text, "bilibili", tuple(opinions), _spans(names))


def written(topic: str = "*") -> Iterator[Sentence]:
    for path in sorted(_DATA.glob(f"opinions/written/{topic}.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, *fields = line.split("\t")
            names = tuple(match.span() for match in PLACEHOLDER.finditer(text))
            yield Sentence(text, "written", tuple(quoted(text, field) for field in fields if field), names)


def written_names() -> list[str]:
    return (_DATA / "opinions" / "names.txt").read_text(encoding="utf-8").splitlines()


def quoted(text: str, field: str) -> Tuple:
    """`sign|target|expression[|holder]` in the text's own words. Of repeated words, the nearest are meant."""
    sign, target, expression, holder, *_ = *field.split("|"), ""

    def nearest(words: str, to: Span) -> Parts:
        return tuple(sorted(occurrences(text, words), key=lambda span: abs(span[1] - to[0]))[:1])

    def distance(span: Span) -> int:
        return sum(abs(end - span[0]) for _, end in nearest(target, span))

    judging = min(occurrences(text, expression), key=distance)
    return Tuple(nearest(holder, judging), nearest(target, judging), (judging,), _SIGNS[sign])


def occurrences(text: str, words: str) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(words), text)] if words else []


def _spans(field: str) -> Parts:
    return tuple((int(start), int(end)) for start, end in re.findall(r"(\d+):(\d+)", field))
