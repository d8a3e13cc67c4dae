"""A request's `context`."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictStr

from localguard.core.context import Context
from localguard.core.item import Name


class ContextFields(BaseModel):
    stream: Name | None = None
    uploader: Name | None = None
    series: Name | None = None
    viewer: Name | None = None
    title: Annotated[StrictStr, Field(max_length=1000)] | None = None
    merge: bool = False
    hurry: bool = False

    def parsed(self) -> Context:
        names = (self.stream, self.uploader, self.series, self.viewer)
        stream, uploader, series, viewer = (None if name in (None, "") else str(name) for name in names)
        return Context(stream, uploader, series, viewer, self.title or "", self.merge)
