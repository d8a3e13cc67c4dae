"""One opinion, as SemEval-2022 Task 10 defines it."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from localguard.text.spans import Span

Polarity = Literal["positive", "negative", "neutral"]
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)


class Opinion(NamedTuple):
    holder: Span | None
    target: Span | None
    expression: Span
    polarity: Polarity


def opinions_json(text: str, opinions: Iterable[Opinion]) -> dict[str, Any]:
    return {"text": text, "opinions": [opinion._asdict() for opinion in opinions]}
