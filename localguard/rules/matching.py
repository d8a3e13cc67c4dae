"""What the matchers of words, regexes and examples have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from localguard.text.spans import Span


class Hit(NamedTuple):
    # The pattern's index among the matcher's.
    pattern: int
    spans: tuple[Span, ...] = ()


@dataclass
class Matches:
    # By text, in the order of the patterns.
    hits: dict[str, list[Hit]] = field(default_factory=dict)
    # Texts that the deadline did not leave time for.
    undecided: set[str] = field(default_factory=set)
    # Each regex, by its index, with a text on which it took too long. That is no hit.
    given_up: list[tuple[int, str]] = field(default_factory=list)


class Matcher(Protocol):
    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        """Gives a text's first hit, or with `every` all of them, which may then lack spans.

        `deadline` is on `time.monotonic`. A matcher that is always quick ignores it.
        """
