"""The latest lines of the open videos and rooms, as they were sent, so that a rule can be tried on them."""

import itertools
import marshal
import threading
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from localguard.core.item import BadItem, Item

_MOST_STREAMS, _MOST_LINES, _MOST_LINES_EACH = 32, 32_000, 25_000
# The site allows 100 in an ordinary danmaku; only art is longer.
_CHARACTERS = 200
_FIELDS = ("id", "text", "kind", "time", "mode", "sender", "count")
# Later ones look for shared objects, which doubles the time.
_MARSHAL_VERSION = 2


class RecentLines:
    """In memory only. The stream that has been quiet longest is forgotten first."""

    def __init__(self) -> None:
        self._streams: OrderedDict[str, dict[int, bytes]] = OrderedDict()
        self._serials, self._lock = itertools.count(), threading.Lock()

    def keep(self, stream: str, items: Iterable[Item | BadItem]) -> None:
        """A line that comes twice with one id is kept once. Packed, it weighs a third."""
        new = {
            hash((str(item.id), item.text)) if item.id else next(self._serials): marshal.dumps(
                (item.id, item.text[:_CHARACTERS], item.kind, item.time, item.mode, item.sender, item.count),
                _MARSHAL_VERSION,
            )
            for item in items
            if isinstance(item, Item) and item.kind != "comment"
        }
        with self._lock:
            lines = self._streams.setdefault(stream, {})
            self._streams.move_to_end(stream)
            lines.update(new)
            if len(lines) > _MOST_LINES_EACH:
                # A fiftieth more goes, so that a busy room does not pay for this at each line.
                for key in list(lines)[: -_MOST_LINES_EACH * 49 // 50]:
                    del lines[key]
            streams = self._streams.values()
            while len(streams) > _MOST_STREAMS or sum(map(len, streams)) > _MOST_LINES:
                self._streams.popitem(last=False)

    def of(self, stream: str) -> list[dict[str, Any]]:
        with self._lock:
            packed = list(self._streams.get(stream, {}).values())
        return [dict(zip(_FIELDS, marshal.loads(line), strict=True)) for line in packed]
