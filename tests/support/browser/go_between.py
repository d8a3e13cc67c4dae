"""Stands between the extension and a real daemon, to note its requests and change its answers."""

import json
import threading
from collections import defaultdict
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class GoBetween(ThreadingHTTPServer):
    def __init__(self, port: int, daemon_port: int) -> None:
        super().__init__(("127.0.0.1", port), _Forwarder)
        self.daemon_port = daemon_port
        self.paths: list[str] = []
        # By path: the fields that replace the daemon's. None removes one.
        self.changes: dict[str, dict[str, Any]] = {}
        # Methods and paths that are answered as by a daemon whose disk is full.
        self.refused: set[tuple[str, str]] = set()
        # By path: the body of each request.
        self.bodies: defaultdict[str, list[bytes]] = defaultdict(list)

    def __enter__(self) -> "GoBetween":
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Forwarder(BaseHTTPRequestHandler):
    server: GoBetween

    def _forward(self) -> None:
        # The browser may have lost interest, and a long poll may outlast the daemon.
        with suppress(ConnectionError):
            self._exchange()

    def _exchange(self) -> None:
        path = self.path.partition("?")[0]
        self.server.paths.append(path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.bodies[path].append(body)
        if (self.command, path) in self.server.refused:
            return self._answer(503, b'{"error": "store_unavailable", "message": "The disk is full."}')
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        with closing(HTTPConnection("127.0.0.1", self.server.daemon_port)) as daemon:
            daemon.request(self.command, self.path, body, headers)
            response = daemon.getresponse()
            answer = response.read()
        if changes := self.server.changes.get(path):
            fields = json.loads(answer) | changes
            answer = json.dumps({name: value for name, value in fields.items() if value is not None}).encode()
        self._answer(response.status, answer)

    def _answer(self, status: int, answer: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_PATCH = _forward

    def log_message(self, *_: Any) -> None:
        pass
