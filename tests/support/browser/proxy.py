"""The replica as an HTTPS proxy, for a driver that cannot answer requests. It connects to nothing."""

import re
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from tests.support.browser.hosting import Hosting

_SERVED = re.compile(r"[^.]+\.(bilibili|hdslb)\.com:443")
_PATIENT_HEAD = b'<head><script src="//s1.hdslb.com/replica/no-deadline.js"></script>'


class Proxy(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Entrance)
        self.hosting = Hosting()
        self.refused: list[str] = []
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("*.bilibili.com", "*.hdslb.com").configure_cert(self.tls)


class _Handler(BaseHTTPRequestHandler):
    server: Proxy

    def log_message(self, *_: object) -> None:
        pass


class _Entrance(_Handler):
    def do_CONNECT(self) -> None:
        if not _SERVED.fullmatch(self.path):
            return self.do_GET()
        self.send_response(HTTPStatus.OK)
        self.end_headers()
        # The browser opens tunnels in advance, and drops them.
        with suppress(OSError), self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            _Site(tunnel, self.client_address, self.server)

    def do_GET(self) -> None:
        self.server.refused.append(self.path)
        self.send_error(HTTPStatus.FORBIDDEN)


class _Site(_Handler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        reply = self.server.hosting.reply(f"https://{self.headers['Host']}{self.path}")
        body = reply.body
        if reply.content_type == "text/html":
            body = body.replace(b"<head>", _PATIENT_HEAD)
        self.send_response(reply.status)
        headers = {**reply.headers, "content-type": reply.content_type, "content-length": str(len(body))}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serve() -> Iterator[Proxy]:
    with Proxy() as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
