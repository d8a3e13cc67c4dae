"""A rule, a draft of one, and a draft that was left out."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, StrictStr

from localguard.core.item import Kind

Action = Literal["block", "allow"]
RuleType = Literal["word", "regex", "sender", "user", "like", "name"]
Origin = Literal["typed", "imported", "correction"]

SURFACES: tuple[Kind, ...] = get_args(Kind)
TYPES: tuple[RuleType, ...] = get_args(RuleType)


def _in_order(surfaces: tuple[Kind, ...]) -> tuple[Kind, ...]:
    return tuple(surface for surface in SURFACES if surface in surfaces)


Surfaces = Annotated[tuple[Kind, ...], Field(min_length=1, fail_fast=True), AfterValidator(_in_order)]


@dataclass(frozen=True, slots=True)
class Rule:
    """A draft has no `id`."""

    # A misspelt field would otherwise fall back to its default, and an allow rule become a block.
    __pydantic_config__ = ConfigDict(extra="forbid")

    type: RuleType
    pattern: StrictStr
    action: Action = "block"
    surfaces: Surfaces = SURFACES
    enabled: StrictBool = True
    origin: Origin = "typed"
    note: Annotated[StrictStr, Field(max_length=200)] = ""
    # Whom a `sender` or `user` rule is about, and the line that led to it.
    person: StrictStr | None = None
    line: StrictStr | None = None
    created: Annotated[float, Field(allow_inf_nan=False)] | None = None
    id: int | None = None

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("id", *self.__dataclass_fields__)}
        # The API documents `problem`, though no rule is switched off for one any more.
        return {name: value for name, value in fields.items() if value is not None} | {"problem": None}


class Skipped(NamedTuple):
    pattern: str
    # Stable, so that an interface can translate it.
    code: str
    reason: str
    # The part of a regex that was refused.
    syntax: str | None = None

    def as_json(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value is not None}
