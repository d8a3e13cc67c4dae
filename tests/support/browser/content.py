"""What the replica shows: videos, comments, posts and live rooms."""

import itertools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from tests.support.builders import field as protobuf_field
from tests.support.builders import record, segment

SEGMENT_MS = 360_000

# The daemon remembers each stream, so no two videos share one. Real ones exceed 32 bits.
_ids = itertools.count(31_000_000_001)


@dataclass(frozen=True)
class Named:
    """A person or a series."""

    id: int
    name: str

    @property
    def hash(self) -> str:
        """What the site gives as the sender of this person's danmaku."""
        return f"{zlib.crc32(str(self.id).encode()):x}"


UPLOADER = Named(4100, "纸飞机研究所")


def stranger() -> Named:
    uid = next(_ids)
    return Named(uid, f"路人{uid % 1000}")


@dataclass(frozen=True)
class Line:
    text: str
    time: float = 0.0
    mode: int = 1
    sender: str | None = None


@dataclass(frozen=True)
class Comment:
    """`[name]` in the text is an emote. `links` gives the title under which the site draws each URL in it."""

    text: str
    author: Named = field(default_factory=stranger)
    replies: Sequence["Comment"] = ()
    level: int = 5
    is_pinned: bool = False
    links: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Post:
    comments: Sequence[Comment] = ()
    text: str = "周末去山里拍了日出，成片下周见。"
    id: int = field(default_factory=lambda: next(_ids))


@dataclass(frozen=True)
class Room:
    title: str = "深夜电台：边画画边聊天"
    streamer: Named = UPLOADER
    id: int = field(default_factory=lambda: next(_ids))


class Video:
    """Danmaku as lines, or as ready-made replies by segment index."""

    def __init__(
        self,
        *lines: str | Line,
        segments: dict[int, bytes] | None = None,
        comments: Sequence[Comment] = (),
        title: str = "在山顶等了三天，终于拍到这场日出",
        uploader: Named = UPLOADER,
        series: Named | None = None,
        duration: float = 600,
    ) -> None:
        self.cid = next(_ids)
        self.comments, self.title, self.duration = comments, title, duration
        self.uploader, self.series = uploader, series
        self._lines = [Line(line) if isinstance(line, str) else line for line in lines]
        self._segments = segments or {}

    @property
    def danmaku_count(self) -> int:
        return len(self._lines)

    def url(self, segment_index: int = 1, path: str = "/x/v2/dm/wbi/web/seg.so") -> str:
        return f"https://api.bilibili.com{path}?type=1&oid={self.cid}&segment_index={segment_index}"

    def view(self) -> bytes:
        """What the player asks for before any segment: how long one is, and how many lines there are."""
        return protobuf_field(4, protobuf_field(1, SEGMENT_MS)) + protobuf_field(8, self.danmaku_count)

    def segment(self, index: int, start_ms: int = 0, end_ms: int | None = None) -> bytes | None:
        """None past the end of the video."""
        if index in self._segments:
            return self._segments[index]
        first = (index - 1) * SEGMENT_MS
        if index > 1 and all(line.time * 1000 < first for line in self._lines):
            return None
        start, end = max(first, start_ms), end_ms or first + SEGMENT_MS
        return segment(
            *(
                record(
                    line.text,
                    id=self.cid * 10**8 + number,
                    time=line.time,
                    mode=line.mode,
                    sender=line.sender or f"{number:x}",
                )
                for number, line in enumerate(self._lines, 1)
                if start <= line.time * 1000 < end
            )
        )

    def xml(self) -> str:
        entries = "".join(
            f'<d p="{line.time},{line.mode},25,16777215,1700000000,0,{number:x},{number},10">'
            f"{escape(line.text)}</d>"
            for number, line in enumerate(self._lines, 1)
        )
        return f'<?xml version="1.0" encoding="UTF-8"?><i><chatid>{self.cid}</chatid>{entries}</i>'
