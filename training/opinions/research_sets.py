"""The SemEval-2022 Task 10 sets, and DiaASQ."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from localguard.core.errors import BadInputError
from localguard.core.item import describe
from localguard.core.opinion import POLARITIES
from localguard.formats.lines import read_lines
from localguard.text.spans import Span
from training.data.upstream import Upstream
from training.opinions.sentences import Parts, Sentence, Tuple

HOTELS = ("multibooked_ca", "multibooked_eu", "opener_en", "opener_es")
SEMEVAL = ("norec", *HOTELS)
_BY_INITIALS = {polarity[:3]: polarity for polarity in POLARITIES}

# The words, and their offsets.
_Quoted = tuple[list[str], list[Annotated[str, Field(pattern=r"^\d{1,9}:\d{1,9}$")]]]


class _Opinion(BaseModel):
    Source: _Quoted
    Target: _Quoted
    Polar_expression: _Quoted
    # MPQA leaves some out.
    Polarity: Literal["Positive", "Negative", "Neutral", "positive", "negative", "neutral"] | None


class _Sentence(BaseModel):
    text: str
    opinions: list[_Opinion]


_FILE = TypeAdapter(list[_Sentence])


def semeval(upstream: Upstream, name: str, part: str) -> list[Sentence]:
    return _sentences(upstream.read(f"semeval22-{name}", f"data/{name}/{part}.json"), name)


def read_semeval_file(path: Path) -> list[Sentence]:
    """For the sets that need a licence agreement: MPQA and Darmstadt."""
    with path.open("rb") as file:
        content = "\n".join(read_lines(file, str(path)))
    try:
        return _sentences(content, "licensed")
    except ValidationError as error:
        raise BadInputError(
            f"{path} is not in the format of SemEval-2022 Task 10: {describe(error)}"
        ) from None


def _sentences(content: str, source: str) -> list[Sentence]:
    def parts(quoted: _Quoted) -> Parts:
        return tuple((int(start), int(end)) for start, end in (offsets.split(":") for offsets in quoted[1]))

    return [
        Sentence(
            sentence.text,
            source,
            tuple(
                Tuple(
                    parts(opinion.Source),
                    parts(opinion.Target),
                    parts(opinion.Polar_expression),
                    _BY_INITIALS[(opinion.Polarity or "neutral").lower()[:3]],
                )
                for opinion in sentence.opinions
            ),
        )
        for sentence in _FILE.validate_json(content)
    ]


def diaasq(upstream: Upstream) -> Iterator[Sentence]:
    """Each post by itself, so a target in another post is absent. An aspect joins the target before it."""
    for dialogue in json.loads(upstream.read("diaasq-zh", "data/dataset/jsons_zh/train.json")):
        first = 0
        for post in dialogue["sentences"]:
            # Only two Latin words keep the space between them.
            tokens = re.findall(r"\S*[A-Za-z] (?=[A-Za-z])|\S+", post)
            edges = dict(enumerate(accumulate(map(len, tokens), initial=0), first))
            first += len(tokens)
            opinions = (_diaasq_opinion(triplet, edges) for triplet in dialogue["triplets"])
            names = (_within(edges, start, end) for start, end, _ in dialogue["targets"])
            yield Sentence(
                "".join(tokens), "diaasq", tuple(filter(None, opinions)), tuple(filter(None, names))
            )


def _diaasq_opinion(triplet: list, edges: dict[int, int]) -> Tuple | None:
    target, aspect, expression = (_within(edges, *triplet[at : at + 2]) for at in (0, 2, 4))
    if not expression or triplet[6] not in _BY_INITIALS:
        return None
    if target and aspect and 0 <= aspect[0] - target[1] <= 1:
        target = target[0], aspect[1]
    judged = target or aspect
    return Tuple((), (judged,) if judged else (), (expression,), _BY_INITIALS[triplet[6]])


def _within(edges: dict[int, int], start: int, end: int) -> Span | None:
    return (edges[start], edges[end]) if start < end and start in edges and end in edges else None
