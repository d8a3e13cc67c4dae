"""Waitress's connections: whose they are, and how those without a token are kept from blocking the rest."""

import socket
import time
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask, WSGITask

from localguard.core.limits import REQUEST_TOO_LARGE
from localguard.server.replies import error_body
from localguard.system.socket_owners import Address, is_own_peer

# The key of the `Peer` in a request's WSGI environment.
PEER = "localguard.peer"
# Connections that have shown no token and are not being answered. One more closes the stalest.
MOST_UNKNOWN = 100
_DRAIN_SECONDS = 2


class Peer:
    """The program at the other end of one connection."""

    def __init__(self, address: Address, server: Address) -> None:
        self._ends = address, server
        self._is_own_user = False
        self.has_token = False

    def is_own_user(self) -> bool:
        self._is_own_user = self._is_own_user or is_own_peer(*self._ends)
        return self._is_own_user


class _Task(WSGITask):
    def get_environment(self) -> dict[str, Any]:
        environment = super().get_environment()
        environment[PEER] = self.channel.peer
        return environment

    def build_response_header(self) -> bytes:
        # Answers to pipelined requests that nobody reads would hold this thread for good.
        if len(self.channel.requests) > 1 and not self.channel.peer.has_token:
            self.set_close_on_finish()
        return super().build_response_header()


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
        self.channel.is_refused = True
        self.write(body)


class Channel(HTTPChannel):
    task_class = _Task
    error_task_class = _JsonErrorTask
    will_close: bool
    is_refused = False
    _drain_until: float | None = None

    def __init__(
        self, server: Any, connection: socket.socket, address: Address, *rest: Any, **named: Any
    ) -> None:
        unknown = [
            channel
            for channel in server.active_channels.values()
            if not channel.peer.has_token and not channel.requests
        ]
        if len(unknown) >= MOST_UNKNOWN:
            HTTPChannel.handle_close(min(unknown, key=lambda channel: channel.last_activity))
        self.peer = Peer(address, server.socket.getsockname())
        super().__init__(server, connection, address, *rest, **named)

    def handle_close(self) -> None:
        # Closing on a client that is still sending resets the connection, and the refusal is lost.
        if self.connected and self.is_refused and self.will_close and self._drain_until is None:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                self.will_close, self._drain_until = False, time.monotonic() + _DRAIN_SECONDS
                return
        super().handle_close()

    def received(self, data: bytes) -> bool:
        if self._drain_until is None:
            return super().received(data)
        self.will_close = time.monotonic() > self._drain_until
        return False
