"""One opinion, as SemEval-2022 Task 10 defines it."""

from typing import Literal, NamedTuple, get_args

from localguard.text import Span

Polarity = Literal["positive", "negative", "neutral"]
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)


class Opinion(NamedTuple):
    holder: Span | None
    target: Span | None
    expression: Span
    polarity: Polarity
