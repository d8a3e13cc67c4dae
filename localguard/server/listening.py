"""Takes the port, and serves the application on it with Waitress."""

import errno
import http.client
import json
import logging
import socket
import threading
from contextlib import closing

import waitress
from flask import Flask

from localguard.core.addresses import ADDRESS
from localguard.core.errors import LocalGuardError
from localguard.core.limits import REQUEST_BYTES
from localguard.core.messages import Message, reason
from localguard.server.connections import MOST_UNKNOWN, Channel
from localguard.server.revision import MOST_POLLS
from localguard.system.socket_owners import is_held_by_another_user


def running_version(port: int) -> str | None:
    """The version of the LocalGuard that answers on `port`, if one does and it is not another user's."""
    try:
        # Windows retries a closed port for seconds, and an open one on loopback connects at once.
        with closing(http.client.HTTPConnection(ADDRESS, port, timeout=0.2)) as connection:
            connection.connect()
            connection.sock.settimeout(2)
            connection.request("GET", "/v1/health")
            health = json.loads(connection.getresponse().read(1000))
        # Any program can answer so.
        is_ours = health["name"] == "localguard" and not is_held_by_another_user(port)
        return str(health["version"]) if is_ours else None
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        return None


def take_port(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            cause = Message("Cannot listen on port {port}: {cause}.", port=port, cause=reason(error))
        elif running_version(port):
            raise LocalGuardError(
                Message(
                    "Port {port} is in use: LocalGuard is already running at http://{address}:{port}/.",
                    port=port,
                    address=ADDRESS,
                )
            ) from None
        elif is_held_by_another_user(port):
            cause = Message("Port {port} is in use by another user of this computer.", port=port)
        else:
            cause = Message("Port {port} is in use by another program.", port=port)
        advice = Message(
            "Choose another with `localguard serve --port N`, and enter it in the extension's popup."
        )
        raise LocalGuardError(Message("{cause} {advice}", cause=cause, advice=advice)) from None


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
        threads=6 + MOST_POLLS,
        connection_limit=2 * MOST_UNKNOWN,
        max_request_body_size=REQUEST_BYTES + 1,
        # Past these sizes Waitress spills to temporary files, and what a viewer watches stays off the disk.
        inbuf_overflow=2 * REQUEST_BYTES,
        outbuf_overflow=2**31,
        recv_bytes=2**18,
    )
    server.channel_class = Channel

    def stop_when_told() -> None:
        stop_signal(app).wait()
        # Waitress's loop runs while it has something to watch.
        server.trigger.pull_trigger(channels.clear)

    threading.Thread(target=stop_when_told, daemon=True).start()
    server.run()
