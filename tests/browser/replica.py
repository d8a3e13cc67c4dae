"""A replica of the site, served to one tab at bilibili's own URLs from the files in site/."""

import itertools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from playwright.sync_api import Locator, Page, Request, Route, WebSocketRoute

from tests.builders import record, segment

FILES = Path(__file__).parent / "site"
ORIGIN = "https://www.bilibili.com"
SEGMENT_MS = 360_000
CORS = {
    "access-control-allow-origin": ORIGIN,
    "access-control-allow-credentials": "true",
    "access-control-expose-headers": "bili-status-code",
}

# The daemon remembers each stream, so no two videos share one. Real ones exceed 32 bits.
_cids = itertools.count(31_000_000_001)


@dataclass(frozen=True)
class Line:
    text: str
    time: float = 0.0
    mode: int = 1
    sender: str | None = None


class Video:
    """Danmaku as lines, or as ready-made replies by segment index."""

    def __init__(self, *lines: str | Line, segments: dict[int, bytes] | None = None) -> None:
        self.cid = next(_cids)
        self._lines = [Line(line) if isinstance(line, str) else line for line in lines]
        self._segments = segments or {}

    def url(self, segment_index: int = 1, path: str = "/x/v2/dm/wbi/web/seg.so") -> str:
        return f"https://api.bilibili.com{path}?type=1&oid={self.cid}&segment_index={segment_index}"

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
                    line.text, id=number, time=line.time, mode=line.mode, sender=line.sender or f"{number:x}"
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


class Replica:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.requests: list[Request] = []
        self.errors: list[str] = []
        self._videos: dict[str, Video] = {}
        self._sockets: list[WebSocketRoute] = []
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.route(re.compile(r"^https://[^/]+\.(bilibili|hdslb)\.com/"), self._serve)
        page.route_web_socket(
            re.compile(r"\.chat\.bilibili\.com"), lambda socket: self._sockets.append(socket)
        )

    def host(self, video: Video) -> Video:
        self._videos[str(video.cid)] = video
        return video

    def answer(self, marker: str, respond: Callable[[Route], None]) -> None:
        """Takes over every URL that holds `marker`."""
        self.page.route(re.compile(re.escape(marker)), lambda route: respond(route))

    def add_script(self, name: str) -> None:
        """Runs a file of site/ in the next page, ahead of the extension."""
        self.page.add_init_script(path=FILES / name)

    def watch(self, video: Video) -> Video:
        self.page.goto(f"{ORIGIN}/video/av{self.host(video).cid}")
        self.loaded()
        return video

    def loaded(self, player: str = "player") -> list[str]:
        """The texts that the player has received, once it has no request open."""
        self.page.wait_for_function(f"{player}.loading === 0", polling=20)
        return self.page.evaluate(f"{player}.danmaku.map((line) => line.text)")

    def push(self, text: str, *, liked: bool = False) -> Locator:
        """Sends a line over the socket, and gives its node once the player shows it."""
        while not self._sockets:
            self.page.wait_for_timeout(20)
        self._sockets[-1].send(json.dumps({"text": text, "liked": liked}))
        node = self.page.locator("#main .bili-danmaku-x-show", has_text=text).last
        node.wait_for(state="attached")
        return node

    def on_screen(self, root: str = "#main") -> Locator:
        return self.page.locator(f"{root} .bili-danmaku-x-show:visible")

    def _serve(self, route: Route) -> None:
        url = urlsplit(route.request.url)
        if url.hostname == "www.bilibili.com":
            return route.fulfill(path=FILES / "video.html")
        if url.hostname == "s1.hdslb.com":
            return route.fulfill(path=FILES / Path(url.path).name)

        self.requests.append(route.request)
        query = dict(parse_qsl(url.query))
        video = self._videos.get(query.get("oid", Path(url.path).stem))
        if video is None:
            return route.fulfill(status=404, headers=CORS, body="No such video")
        if url.path.endswith((".xml", "/list.so")):
            return route.fulfill(headers=CORS, content_type="text/xml", body=video.xml())
        body = video.segment(int(query["segment_index"]), int(query.get("ps", 0)), int(query.get("pe", 0)))
        if body is None:
            return route.fulfill(status=304, headers={**CORS, "bili-status-code": "-304"})
        headers = {**CORS, "bili-status-code": "0"}
        return route.fulfill(headers=headers, content_type="application/octet-stream", body=body)
