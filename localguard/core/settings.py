"""Settings and protected names, as a request or a backup states them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, StrictBool, StrictInt, StrictStr

from localguard.core.categories import DEFAULT_LEVELS, OFF, STRICT
from localguard.core.errors import BadInputError, LimitError
from localguard.core.item import Kind, Name
from localguard.core.limits import ALIASES, NAME_CHARACTERS
from localguard.core.messages import Message
from localguard.core.rule import SURFACES
from localguard.text.normalisation import normalise

Comments = Literal["fold", "remove"]

# Control characters, and halves of surrogate pairs, which SQLite cannot store.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _of_known_categories(levels: dict[str, Any]) -> dict[str, Any]:
    if not levels.keys() <= DEFAULT_LEVELS.keys():
        raise ValueError(f"the categories are {', '.join(DEFAULT_LEVELS)}")
    return levels


_Level = Annotated[StrictInt, Field(ge=OFF, le=STRICT)]
_Levels = Annotated[dict[str, _Level], AfterValidator(_of_known_categories)]
_SurfaceLevels = Annotated[dict[str, _Level | None], AfterValidator(_of_known_categories)]


# Without FailFast, a million wrong entries make a million errors.
_Spellings = Annotated[tuple[str, ...], FailFast()]


class Override(BaseModel):
    """Levels of their own for one uploader or series."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    scope: Literal["uploader", "series"]
    id: Annotated[Name, AfterValidator(str), Field(min_length=1, max_length=200)]
    name: Annotated[StrictStr, Field(max_length=200)] = ""
    levels: _Levels


class ProtectedName(BaseModel):
    """Somebody or something that the viewer does not want to see sniped at."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    aliases: _Spellings = ()


class NameChange(BaseModel):
    """States only what differs, so that it cannot undo what another page did meanwhile."""

    model_config = ConfigDict(extra="forbid")

    name: StrictStr | None = None
    add_aliases: _Spellings = ()
    remove_aliases: _Spellings = ()


class SettingsChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool | None = None
    levels: _Levels = {}
    # None removes a category's level on that surface, or all of the surface's.
    surfaces: dict[Kind, _SurfaceLevels | None] = {}
    min_author_level: Annotated[StrictInt, Field(ge=0, le=6)] | None = None
    comments: Comments | None = None
    # Each replaces the entry of its scope and id. One without levels removes it.
    overrides: Annotated[list[Override], FailFast()] = []


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    levels: Mapping[str, int] = field(default_factory=DEFAULT_LEVELS.copy)
    comments: Comments = "fold"
    overrides: tuple[Override, ...] = ()
    names: tuple[ProtectedName, ...] = ()
    surfaces: Mapping[Kind, Mapping[str, int]] = field(
        default_factory=lambda: {kind: {} for kind in SURFACES}
    )
    # Comments of accounts below this level are hidden.
    min_author_level: int = 0

    def as_json(self) -> dict[str, Any]:
        return {
            "enabled": self.enabled,
            "levels": self.levels,
            "surfaces": self.surfaces,
            "min_author_level": self.min_author_level,
            "comments": self.comments,
            "overrides": [override.model_dump() for override in self.overrides],
        }


def name_key(spelling: str) -> str:
    """The same for spellings that match the same lines, and empty for one that matches none."""
    return normalise(spelling).strip()


def tidy_name(name: str, aliases: Iterable[str]) -> ProtectedName:
    """As it is stored: trimmed, without blank or repeated aliases, and within the limits."""
    name = _tidy_spelling(name)
    if not name_key(name):
        raise BadInputError("A name needs at least one visible character.", "blank_name")
    spellings = {name_key(name): name}
    for alias in map(_tidy_spelling, aliases):
        if key := name_key(alias):
            spellings.setdefault(key, alias)
        if len(spellings) > 1 + ALIASES:
            raise LimitError(
                Message("A name has at most {aliases} aliases.", aliases=ALIASES), "too_many_aliases"
            )
    return ProtectedName(name=name, aliases=tuple(spellings.values())[1:])


def _tidy_spelling(spelling: str) -> str:
    tidy = " ".join(_UNPRINTABLE.sub(" ", spelling).split(maxsplit=NAME_CHARACTERS))
    if len(tidy) > NAME_CHARACTERS:
        raise LimitError(
            Message(
                "A name or alias has at most {name_characters} characters.", name_characters=NAME_CHARACTERS
            ),
            "name_too_long",
        )
    return tidy
