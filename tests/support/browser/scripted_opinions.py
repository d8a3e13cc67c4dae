"""A real daemon behind a relay with scripted `negativity` findings, so that no test hangs on the model."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError

from tests.support.daemon import Daemon

SNIPE, PRAISE, MILD = "😀我觉得星野唱得一般，还是云岚好", "星野唱得真好", "星野今天有点平淡"


def opinion(
    text: str, holder: str | None, target: str | None, expression: str, polarity: str
) -> dict[str, Any]:
    parts = {"holder": holder, "target": target, "expression": expression}
    spans = {
        role: words and [text.index(words), text.index(words) + len(words)] for role, words in parts.items()
    }
    return {**spans, "polarity": polarity}


# By text: the level, and the opinion against 星野.
_SCRIPT = {
    SNIPE: (1, opinion(SNIPE, "我", "星野", "唱得一般", "negative")),
    MILD: (3, opinion(MILD, None, "星野", "有点平淡", "negative")),
}


def _check(items: list[dict[str, Any]], daemon: Daemon) -> dict[str, Any]:
    settings, listed = daemon.settings(), daemon.call("GET", "/v1/names")
    is_protected = any("星野" in (entry["name"], *entry["aliases"]) for entry in listed["names"])
    verdicts = [{**item, "findings": [], "hide": False} for item in items]
    for verdict in verdicts:
        if is_protected and verdict["text"] in _SCRIPT:
            level, said = _SCRIPT[verdict["text"]]
            finding = {"category": "negativity", "level": level, "source": "opinion", "opinion": said}
            verdict["findings"] = [{**finding, "spans": [said["target"], said["expression"]]}]
            verdict["hide"] = settings["enabled"] and settings["levels"]["negativity"] >= level
    return {"verdicts": verdicts, "revision": settings["revision"]}


@contextmanager
def relay(daemon: Daemon, port: int) -> Iterator[None]:
    """It scripts `/v1/check`: comments, live chat, pushed danmaku and tried lines."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, answer = self.answer()
            # The page that asked may have closed.
            with suppress(ConnectionError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        do_POST = do_PATCH = do_DELETE = do_GET

        def answer(self) -> tuple[int, Any]:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            if self.path == "/v1/pair":
                return 200, {"token": "relayed"}
            if self.path == "/v1/check":
                return 200, _check(json.loads(body)["items"], daemon)
            is_json = self.headers["Content-Type"] == "application/json"
            try:
                return 200, daemon.call(self.command, self.path, json.loads(body) if is_json else body)
            except HTTPError as refusal:
                return refusal.code, json.load(refusal)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield
        finally:
            server.shutdown()
