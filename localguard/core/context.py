"""The page that a batch of items comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Context:
    # Names one video or room. Its lines are compared across requests.
    stream: str | None = None
    uploader: str | None = None
    series: str | None = None
    viewer: str | None = None
    # For the items that have none of their own.
    title: str = ""
    merge: bool = False


NO_CONTEXT = Context()
