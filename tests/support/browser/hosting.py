"""The replica as a plain mapping from bilibili's URLs to replies, for any browser driver or server."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.support.browser.content import UPLOADER, Comment, Post, Room, Video

FILES = Path(__file__).parent / "site"
ORIGIN = "https://www.bilibili.com"
CORS = {
    "access-control-allow-origin": ORIGIN,
    "access-control-allow-credentials": "true",
    "access-control-expose-headers": "bili-status-code",
}
THREADS_A_PAGE, REPLIES_A_PAGE, REPLIES_IN_PREVIEW = 10, 3, 2
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    content_type: str = "text/plain"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


_NOT_FOUND = Reply(b"Not found", status=404, headers=CORS)


def is_danmaku_url(address: str) -> bool:
    url = urlsplit(address)
    return url.hostname == "comment.bilibili.com" or "/dm/" in url.path


class Hosting:
    """Pages, with N the id of what was added:

    - www.bilibili.com/video/avN, /bangumi/play/epN, /festival/N and /opus/N
    - www.bilibili.com/blackboard/, an activity page with fixed comments
    - t.bilibili.com/ and space.bilibili.com/UID/dynamic, with every post
    - live.bilibili.com/N, /blanc/N, and /N?event with the room in an iframe
    """

    def __init__(self) -> None:
        self._videos: dict[str, Video] = {}
        self._posts: dict[str, Post] = {}
        self._rooms: dict[str, Room] = {}

    def add(self, content: Video | Post | Room) -> None:
        if isinstance(content, Video):
            self._videos[str(content.cid)] = content
        elif isinstance(content, Post):
            self._posts[str(content.id)] = content
        else:
            self._rooms[str(content.id)] = content

    def reply(self, address: str) -> Reply:
        url = urlsplit(address)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        number = "".join(re.findall(r"\d+", url.path)[:1])
        if is_danmaku_url(address):
            return self._danmaku(url.path, query)
        match url.hostname:
            case "s1.hdslb.com":
                file = FILES / Path(url.path).name
                return Reply(file.read_bytes(), _TYPES[file.suffix])
            case "api.bilibili.com":
                return self._api(url.path, query)
            case "live.bilibili.com" if number in self._rooms:
                return _page("event.html" if "event" in query else "room.html", asdict(self._rooms[number]))
            case "t.bilibili.com" | "space.bilibili.com":
                return _posts_page(list(self._posts.values()), is_feed=True)
            case "www.bilibili.com" if url.path.startswith("/blackboard/"):
                return _page("activity.html", None)
            case "www.bilibili.com" if number in self._posts:
                return _posts_page([self._posts[number]], is_feed=False)
            case "www.bilibili.com" if number in self._videos:
                return _page("video.html", _video_data(self._videos[number]))
        return _NOT_FOUND

    def _danmaku(self, path: str, query: Mapping[str, str]) -> Reply:
        video = self._videos.get(query.get("oid", Path(path).stem))
        if video is None:
            return _NOT_FOUND
        if path.endswith((".xml", "/list.so")):
            return Reply(video.xml().encode(), "text/xml", headers=CORS)
        if path.endswith("/view"):
            return Reply(video.view(), "application/octet-stream", headers=CORS)
        body = video.segment(int(query["segment_index"]), int(query.get("ps", 0)), int(query.get("pe", 0)))
        if body is None:
            return Reply(status=304, headers={**CORS, "bili-status-code": "-304"})
        return Reply(body, "application/octet-stream", headers={**CORS, "bili-status-code": "0"})

    def _api(self, path: str, query: Mapping[str, str]) -> Reply:
        subject = self._videos.get(query.get("oid", "")) or self._posts.get(query.get("oid", ""))
        if subject is None:
            return _NOT_FOUND
        if isinstance(subject, Video) and path == "/x/web-interface/view":
            return _json(_video_data(subject))
        page = int(query.get("pn", 1))
        if path == "/x/v2/reply/reply":
            replies = _numbered(subject.comments[int(query["root"])].replies)
            return _json({"replies": replies[(page - 1) * REPLIES_A_PAGE : page * REPLIES_A_PAGE]})
        threads = _numbered(subject.comments)[:: -1 if query.get("mode") == "2" else 1]
        cursor = {"is_end": page * THREADS_A_PAGE >= len(threads), "all_count": len(threads)}
        return _json({"cursor": cursor, "replies": threads[(page - 1) * THREADS_A_PAGE :][:THREADS_A_PAGE]})


def _numbered(comments: Sequence[Comment]) -> list[dict[str, Any]]:
    return [
        {
            "rpid": number,
            "member": {
                "mid": str(comment.author.id),
                "uname": comment.author.name,
                "level_info": {"current_level": comment.level},
            },
            "reply_control": {"is_up_top": comment.is_pinned},
            "content": {
                "message": comment.text,
                "jump_url": {url: {"title": title} for url, title in comment.links.items()},
            },
            "rcount": len(comment.replies),
            "replies": _numbered(comment.replies[:REPLIES_IN_PREVIEW]),
        }
        for number, comment in enumerate(comments)
    ]


def _video_data(video: Video) -> dict[str, Any]:
    return {
        "cid": video.cid,
        "title": video.title,
        "duration": video.duration,
        "owner": {"mid": video.uploader.id, "name": video.uploader.name},
        "ugc_season": video.series and {"id": video.series.id, "title": video.series.name},
        "stat": {"danmaku": video.danmaku_count},
    }


def _posts_page(posts: Sequence[Post], *, is_feed: bool) -> Reply:
    listed = [{"id": post.id, "text": post.text} for post in posts]
    return _page("posts.html", {"posts": listed, "author": UPLOADER.name, "isFeed": is_feed})


def _page(name: str, state: object) -> Reply:
    html = (FILES / name).read_text("utf-8").replace("STATE_JSON", json.dumps(state).replace("<", r"\u003c"))
    return Reply(html.encode(), "text/html")


def _json(data: object) -> Reply:
    body = json.dumps({"code": 0, "data": data}).encode()
    return Reply(body, "application/json", headers={"access-control-allow-origin": "*"})
