"""Gives extensions their tokens, and lets the viewer allow, deny and revoke them."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint
from pydantic import BaseModel, StrictBool

from localguard.core.addresses import PINNED_ORIGINS
from localguard.server.guards import extension_origin
from localguard.server.replies import Refusal, read_body
from localguard.storage.tokens import Tokens

_PATIENCE_SECONDS = 300
_MOST_WAITING = 8


@dataclass
class _Request:
    origin: str
    code: str
    secret: str = field(default_factory=secrets.token_hex)
    made: float = field(default_factory=lambda: time.monotonic())
    allowed: bool | None = None


class _Pair(BaseModel):
    request: str | None = None


class _Decision(BaseModel):
    allow: StrictBool


class _WaitingRoom:
    """One request an extension. The viewer is shown the page once, however often extensions ask."""

    def __init__(self, show_page: Callable[[], object]) -> None:
        self._show_page = show_page
        self._requests: list[_Request] = []
        self._shown_at = -float("inf")
        self.lock = threading.Lock()

    def current(self) -> list[_Request]:
        now = time.monotonic()
        self._requests = [waiting for waiting in self._requests if now - waiting.made < _PATIENCE_SECONDS]
        return self._requests

    def admit(self, origin: str) -> _Request:
        others = [waiting for waiting in self.current() if waiting.origin != origin]
        if len(others) >= _MOST_WAITING:
            raise Refusal(
                429, "too_many_requests", "Too many extensions are waiting. Try again in five minutes."
            )
        free_codes = {f"{code:04}" for code in range(10_000)} - {waiting.code for waiting in self._requests}
        request = _Request(origin, secrets.choice(list(free_codes)))
        self._requests = [*others, request]
        if request.made - self._shown_at > _PATIENCE_SECONDS:
            self._shown_at = request.made
            self._show_page()
        return request


def pairing_routes(tokens: Tokens, show_page: Callable[[], object]) -> Blueprint:
    routes = Blueprint("pairing", __name__, url_prefix="/v1")
    room = _WaitingRoom(show_page)

    @routes.post("/pair")
    def pair() -> tuple[dict[str, str], int]:
        origin = extension_origin()
        if origin is None:
            raise Refusal(
                403, "not_an_extension", "Only extensions pair. For a script, run `localguard token`."
            )
        secret = read_body(_Pair).request
        if secret is None and origin in PINNED_ORIGINS and not tokens.was_revoked(origin):
            return {"token": tokens.issue("client", origin)}, 200

        with room.lock:
            if secret is None:
                secret = room.admit(origin).secret
            request = next(
                (own for own in room.current() if (own.origin, own.secret) == (origin, secret)), None
            )
            if request is None:
                raise Refusal(404, "pairing_expired", "This request has expired. Ask again.")
            if request.allowed is None:
                return {"request": request.secret, "code": request.code}, 202
            if not request.allowed:
                raise Refusal(403, "pairing_denied", "The viewer did not allow this extension.")
            room.current().remove(request)
        return {"token": tokens.issue("client", origin)}, 200

    @routes.get("/clients")
    def clients() -> dict[str, Any]:
        with room.lock:
            waiting = [
                {"name": own.origin, "code": own.code} for own in room.current() if own.allowed is None
            ]
        return {"clients": [client._asdict() for client in tokens.clients()], "waiting": waiting}

    @routes.post("/waiting/<code>")
    def decide(code: str) -> dict[str, Any]:
        allowed = read_body(_Decision).allow
        with room.lock:
            request = next((own for own in room.current() if own.code == code and own.allowed is None), None)
            if request is None:
                raise Refusal(404, "pairing_expired", "No extension is waiting with this code.")
            request.allowed = allowed
        return clients()

    @routes.delete("/clients/<int:client>")
    def revoke(client: int) -> dict[str, Any]:
        if not tokens.revoke(client):
            raise Refusal(404, "no_such_client", "No client has this id.")
        return clients()

    return routes
