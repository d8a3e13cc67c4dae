"""One line to judge, and where it came from."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, StrictInt, StrictStr, TypeAdapter, ValidationError

from localguard.core.limits import LINKS, NAMES
from localguard.core.messages import Message
from localguard.text.normalisation import merged_count

Kind = Literal["danmaku", "comment", "live"]

BOTTOM_MODE, TOP_MODE, POSITIONED_MODE = 4, 5, 7
SCRIPT_MODES = (8, 9)
SUBTITLE_POOL = 1


Name = Annotated[StrictStr, Field(max_length=200)] | StrictInt


Text = Annotated[str, Field(strict=True)]


@dataclass(frozen=True, slots=True)
class Author:
    name: Text | None = None
    level: Annotated[StrictInt, Field(ge=0, le=6)] | None = None


def _named(author: Any) -> Any:
    """Scraped comments often give the name alone."""
    return {"name": author} if isinstance(author, str) else author


@dataclass(slots=True)
class Item:
    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    text: Text
    id: Name | None = None
    kind: Kind = "danmaku"
    time: float | None = None
    mode: int = 1
    pool: int = 0
    sender: Name = ""
    likes: Annotated[int, Field(ge=0)] = 0
    # The site marks it as highly liked.
    high_liked: bool = False
    count: Annotated[int, Field(ge=1)] = 1
    protect: Annotated[
        tuple[Annotated[str, Field(max_length=200)], ...], Field(max_length=NAMES, fail_fast=True)
    ] = ()
    title: Text = ""
    # The text of the comment that this one answers.
    parent: Text = ""
    author: Annotated[Author | None, BeforeValidator(_named)] = None
    pinned: bool = False
    # The site draws a link as its target's title, so the text lacks the URL.
    links: Annotated[tuple[Text, ...], Field(max_length=LINKS, fail_fast=True)] = ()

    @property
    def is_art(self) -> bool:
        """Danmaku art and subtitles, which repeat and cover the picture on purpose."""
        return self.mode == POSITIONED_MODE or self.mode in SCRIPT_MODES or self.pool == SUBTITLE_POOL

    @property
    def people(self) -> int:
        """pakku merges video danmaku only; elsewhere its mark is the sender's own text."""
        may_be_marked = self.kind == "danmaku" and ("₎" in self.text or "]" in self.text)
        return max(self.count, merged_count(self.text)) if may_be_marked else self.count


@dataclass(slots=True)
class BadItem:
    """Holds a bad item's place in its batch."""

    error: str
    id: str | int | None = None
    text: str = ""


_ITEM = TypeAdapter(Item)
_ITEMS = TypeAdapter(Annotated[list[Item], Field(fail_fast=True)])


def parse_item(value: Any) -> Item | BadItem:
    """Checks a decoded JSON value. A null field counts as absent."""
    if not isinstance(value, dict):
        return BadItem(Message('an item is an object, such as {"text": "…"}'))
    try:
        return _ITEM.validate_python({name: field for name, field in value.items() if field is not None})
    except ValidationError as error:
        name, text = value.get("id"), value.get("text")
        return BadItem(
            describe(error),
            name if isinstance(name, str | int) else None,
            text if isinstance(text, str) else "",
        )


def parse_items(values: list[Any]) -> list[Item | BadItem]:
    """One call checks a batch without fault in half the time."""
    try:
        return list(_ITEMS.validate_python(values))
    except ValidationError:
        return list(map(parse_item, values))


def describe(error: ValidationError) -> str:
    """The first fault, in one line."""
    fault = error.errors(include_url=False, include_input=False)[0]
    cause = Message(fault["msg"].removeprefix("Value error, "))
    return Message("{name}: {cause}", name=fault["loc"][0], cause=cause) if fault["loc"] else cause
