"""Keeps web pages and strangers out. Every request passes here first."""

import re

from flask import Flask, Response, after_this_request, g, request

from localguard.server.connections import PEER
from localguard.server.replies import Refusal
from localguard.storage.tokens import Grant, Tokens

# By endpoint, never by path: a route added later is closed until it is named here.
OPEN_ENDPOINTS = frozenset(
    {"judging.health", "pairing.pair", "page.status", "page.firefox", "page.visit", "static"}
)

_EXTENSION_ORIGIN = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]{1,64}")
# A browser's User-Agent also names those that it is built on, so the particular ones come first.
_BROWSERS = {
    "Edg/": "Edge",
    "OPR/": "Opera",
    "Vivaldi/": "Vivaldi",
    "QQBrowser/": "QQ",
    "Quark": "Quark",
    "Firefox/": "Firefox",
    "Chrome/": "Chrome",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def extension_origin() -> str | None:
    origin = request.headers.get("Origin", "")
    return origin if _EXTENSION_ORIGIN.fullmatch(origin) else None


def browser_name() -> str | None:
    return next((name for mark, name in _BROWSERS.items() if mark in request.user_agent.string), None)


def is_own_user() -> bool:
    """Whether the system confirms that the request comes from the user who runs the daemon."""
    return PEER in request.environ and request.environ[PEER].is_own_user()


def current_grant() -> Grant:
    """That of the request's token, on a route that wants one."""
    return g.grant


def install_guards(app: Flask, tokens: Tokens, port: int) -> None:
    # Browsers leave out the default port.
    hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def guard() -> Response | None:
        host = request.headers.get("Host", "").lower()
        # DNS rebinding brings a page to this port under the page's own host name.
        if host not in hosts:
            raise Refusal(403, "bad_host", f"Use the address http://127.0.0.1:{port}.")
        if _comes_from_a_web_page(host):
            raise Refusal(403, "web_page", "Web pages may not use LocalGuard.")
        if request.method == "OPTIONS" and extension_origin():
            return Response(status=204)
        if request.endpoint not in OPEN_ENDPOINTS:
            g.grant = _admit(tokens)
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        # Some browsers hold extensions to CORS despite their host permission.
        if origin := extension_origin():
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
            response.headers["Access-Control-Allow-Methods"] = "GET, POST, PATCH, DELETE"
        return response


def _admit(tokens: Tokens) -> Grant:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    grant = tokens.grant(token.strip()) if scheme.lower() == "bearer" else None
    if grant is None or grant.role == "link" or (grant.own_user_only and not is_own_user()):
        message = "Send the header Authorization: Bearer TOKEN. `localguard token` prints a token."
        raise Refusal(401, "bad_token", message)
    if PEER in request.environ:
        request.environ[PEER].has_token = True
    if grant.role == "client" and tokens.note_use(grant, browser_name()):

        @after_this_request
        def save_once_answered(response: Response) -> Response:
            response.call_on_close(lambda: tokens.save_use(grant.id))
            return response

    return grant


def _comes_from_a_web_page(host: str) -> bool:
    if "Origin" in request.headers:
        return request.headers["Origin"] != f"http://{host}" and not extension_origin()
    # A page's image or script tag sends no Origin. A link to the status page is let through.
    is_link = request.endpoint == "page.status" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
