"""A change of settings, as a request or a backup states it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from localguard.categories import DEFAULT_LEVELS, OFF, STRICT
from localguard.item import Name

Comments = Literal["fold", "remove"]


def _of_known_categories(levels: dict[str, int]) -> dict[str, int]:
    if not levels.keys() <= DEFAULT_LEVELS.keys():
        raise ValueError(f"the categories are {', '.join(DEFAULT_LEVELS)}")
    return levels


_Levels = Annotated[
    dict[str, Annotated[StrictInt, Field(ge=OFF, le=STRICT)]], AfterValidator(_of_known_categories)
]


class Override(BaseModel):
    """Levels of their own for one uploader or series."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    scope: Literal["uploader", "series"]
    id: Annotated[Name, AfterValidator(str), Field(min_length=1)]
    name: Annotated[StrictStr, Field(max_length=200)] = ""
    levels: _Levels


class SettingsChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool | None = None
    levels: _Levels = {}
    comments: Comments | None = None
    # Each replaces the entry of its scope and id. One without levels removes it.
    overrides: list[Override] = []
