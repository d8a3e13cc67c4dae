"""Gives extensions their tokens, and lets the viewer allow, deny and revoke them."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from flask import Blueprint
from pydantic import BaseModel, Field, StrictBool

from localguard.core.addresses import PINNED_ORIGINS
from localguard.server.guards import browser_name, current_grant, extension_origin, is_own_user
from localguard.server.replies import Refusal, read_body
from localguard.storage.tokens import RevokedError, Tokens

_TIMEOUT_SECONDS = 300
_MOST_WAITING = 8


class _Applicant(NamedTuple):
    origin: str
    profile: str | None
    browser: str | None
    # The one field that cannot be forged.
    is_own_user: bool


@dataclass
class _Request:
    applicant: _Applicant
    code: str
    secret: str = field(default_factory=secrets.token_hex)
    made: float = field(default_factory=lambda: time.monotonic())
    allowed: bool | None = None
    decided_by: int | None = None

    def as_json(self) -> dict[str, Any]:
        origin, _, browser, own_user = self.applicant
        return {"name": origin, "code": self.code, "browser": browser, "own_user": own_user}


class _Pair(BaseModel):
    request: str | None = None
    profile: Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,64}$")] | None = None


class _Decision(BaseModel):
    allow: StrictBool


class _WaitingRoom:
    """One request an applicant. Other users' requests neither replace nor crowd out the viewer's own."""

    def __init__(self, show_page: Callable[[], object]) -> None:
        self._show_page = show_page
        self._requests: list[_Request] = []
        # By whether the request is the viewer's own: when it may next open the page.
        self._next_page = {True: -float("inf"), False: -float("inf")}
        self.lock = threading.Lock()

    def current(self) -> list[_Request]:
        now = time.monotonic()
        self._requests = [waiting for waiting in self._requests if now - waiting.made < _TIMEOUT_SECONDS]
        return self._requests

    def admit(self, applicant: _Applicant) -> _Request:
        is_own = applicant.is_own_user
        others = [waiting for waiting in self.current() if waiting.applicant != applicant]
        if sum(waiting.applicant.is_own_user == is_own for waiting in others) >= _MOST_WAITING:
            raise Refusal(
                429, "too_many_requests", "Too many extensions are waiting. Try again in five minutes."
            )
        free_codes = {f"{code:04}" for code in range(10_000)} - {waiting.code for waiting in self._requests}
        request = _Request(applicant, secrets.choice(list(free_codes)))
        self._requests = [*others, request]
        if request.made > self._next_page[is_own]:
            # What may be another user opens the page once a run, and so cannot pester the viewer.
            self._next_page[is_own] = request.made + (_TIMEOUT_SECONDS if is_own else float("inf"))
            self._show_page()
        return request


def pairing_routes(tokens: Tokens, show_page: Callable[[], object]) -> Blueprint:
    routes = Blueprint("pairing", __name__, url_prefix="/v1")
    room = _WaitingRoom(show_page)
    denied = "The viewer did not allow this extension."

    def token_for(applicant: _Applicant, allowed_by: int | None = None) -> tuple[dict[str, str], int]:
        origin, profile, browser, own_user = applicant
        try:
            token = tokens.pair(origin, profile, browser, parent=allowed_by, own_user_only=own_user)
        except RevokedError:
            raise Refusal(403, "pairing_denied", denied) from None
        return {"token": token}, 200

    @routes.post("/pair")
    def pair() -> tuple[dict[str, str], int]:
        origin = extension_origin()
        if origin is None:
            raise Refusal(
                403, "not_an_extension", "Only extensions pair. For a script, run `localguard token`."
            )
        body = read_body(_Pair)
        secret = body.request
        if secret is None:
            applicant = _Applicant(origin, body.profile, browser_name(), is_own_user())
            if applicant.is_own_user and origin in PINNED_ORIGINS and not tokens.was_revoked(origin):
                return token_for(applicant)
            with room.lock:
                secret = room.admit(applicant).secret

        with room.lock:
            request = next(
                (own for own in room.current() if (own.applicant.origin, own.secret) == (origin, secret)),
                None,
            )
            if request is None:
                raise Refusal(404, "pairing_expired", "This request has expired. Ask again.")
            if request.allowed is None:
                return {"request": request.secret, "code": request.code}, 202
            if not request.allowed:
                raise Refusal(403, "pairing_denied", denied)
            room.current().remove(request)
        return token_for(request.applicant, request.decided_by)

    @routes.get("/clients")
    def clients() -> dict[str, Any]:
        with room.lock:
            waiting = [own.as_json() for own in room.current() if own.allowed is None]
        return {"clients": [client._asdict() for client in tokens.clients()], "waiting": waiting}

    @routes.post("/waiting/<code>")
    def decide(code: str) -> dict[str, Any]:
        allowed = read_body(_Decision).allow
        with room.lock:
            request = next((own for own in room.current() if own.code == code and own.allowed is None), None)
            if request is None:
                raise Refusal(404, "pairing_expired", "No extension is waiting with this code.")
            request.allowed, request.decided_by = allowed, current_grant().client
        return clients()

    @routes.delete("/clients/<int:client>")
    def revoke(client: int) -> dict[str, Any]:
        if not tokens.revoke(client):
            raise Refusal(404, "no_such_client", "No client has this id.")
        return clients()

    return routes
