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
    # Asks for `repeat` and `density`.
    merge: bool = False
    # The batch is one of the site's replies. Its counts go into its own bytes, so it merges within itself.
    is_reply: bool = False


NO_CONTEXT = Context()
