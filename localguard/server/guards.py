"""Keeps web pages and strangers out. Every request passes here first."""

import re

from flask import Flask, Response, request

from localguard.server.replies import Refusal
from localguard.storage.tokens import Tokens

# By endpoint, never by path: a route added later is closed until it is named here.
OPEN_ENDPOINTS = frozenset(
    {"judging.health", "pairing.pair", "page.status", "page.firefox", "page.visit", "static"}
)

_EXTENSION_ORIGIN = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]{1,64}")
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
            scheme, _, token = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not tokens.admits(token.strip()):
                message = "Send the header Authorization: Bearer TOKEN. `localguard token` prints a token."
                raise Refusal(401, "bad_token", message)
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


def _comes_from_a_web_page(host: str) -> bool:
    if "Origin" in request.headers:
        return request.headers["Origin"] != f"http://{host}" and not extension_origin()
    # A page's image or script tag sends no Origin. A link to the status page is let through.
    is_link = request.endpoint == "page.status" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
