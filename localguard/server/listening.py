"""Takes the port, and serves the application on it with Waitress."""

import errno
import http.client
import json
import logging
import select
import socket
import threading
import time
from contextlib import closing, suppress

import waitress
from flask import Flask
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from localguard.core.addresses import ADDRESS
from localguard.core.errors import LocalGuardError
from localguard.core.limits import REQUEST_BYTES, REQUEST_TOO_LARGE
from localguard.server.replies import error_body


def running_version(port: int) -> str | None:
    """The version of the LocalGuard that answers on `port`, if one does."""
    try:
        # Windows retries a closed port for seconds, and an open one on loopback connects at once.
        with closing(http.client.HTTPConnection(ADDRESS, port, timeout=0.2)) as connection:
            connection.connect()
            connection.sock.settimeout(2)
            connection.request("GET", "/v1/health")
            health = json.loads(connection.getresponse().read(1000))
        return str(health["version"]) if health["name"] == "localguard" else None
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        return None


def take_port(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            cause = f"Cannot listen on port {port}: {error.strerror}."
        elif running_version(port):
            raise LocalGuardError(
                f"Port {port} is in use: LocalGuard is already running at http://{ADDRESS}:{port}/."
            ) from None
        else:
            cause = f"Port {port} is in use by another program."
        advice = "Choose another with `localguard serve --port N`, and enter it in the extension's popup."
        raise LocalGuardError(f"{cause} {advice}") from None


def stop_signal(app: Flask) -> threading.Event:
    """Setting it, from any thread, ends `serve_forever`."""
    return app.extensions.setdefault("localguard.stop", threading.Event())


def serve_forever(app: Flask, listener: socket.socket) -> None:
    # A burst of requests is no news to a viewer.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, object] = {}
    server = waitress.create_server(
        app,
        map=channels,
        sockets=[listener],
        ident="LocalGuard",
        threads=6,
        max_request_body_size=REQUEST_BYTES + 1,
        # Past these sizes Waitress spills to temporary files, and what a viewer watches stays off the disk.
        inbuf_overflow=2 * REQUEST_BYTES,
        outbuf_overflow=2**31,
        recv_bytes=2**18,
    )
    server.channel_class = _Channel

    def stop_when_told() -> None:
        stop_signal(app).wait()
        # Waitress's loop runs while it has something to watch.
        server.trigger.pull_trigger(channels.clear)

    threading.Thread(target=stop_when_told, daemon=True).start()
    server.run()


class _JsonErrorTask(ErrorTask):
    """Answers the requests that Waitress refuses before Flask sees them."""

    def execute(self) -> None:
        error = self.request.error
        body = (
            error_body("too_large", REQUEST_TOO_LARGE)
            if error.code == 413
            else error_body("bad_request", error.body)
        )
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)
        # Closing on a client that is still sending resets the connection, and the answer is lost.
        sender, deadline = self.channel.socket, time.monotonic() + 2
        with suppress(OSError, ValueError, TypeError):
            while (
                time.monotonic() < deadline and select.select([sender], [], [], 0.2)[0] and sender.recv(2**20)
            ):
                pass


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask
