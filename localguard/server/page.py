"""The status page, its download for Firefox, and the single-use links that unlock all of it."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel

from localguard import __version__
from localguard.inference.device import better_build
from localguard.server.guards import current_grant, is_own_user
from localguard.server.replies import Refusal, read_body
from localguard.storage.tokens import Tokens
from localguard.system.downloads import download_page
from localguard.system.extension_zip import zipped
from localguard.system.programs import IS_BUNDLE
from localguard.system.unpacked import unpacked_extension


class _Visit(BaseModel):
    link: str


def phrases_for(preferred: str) -> tuple[str, dict[str, Any]]:
    """With the tag of their language."""
    language = "zh-CN" if preferred.lower().startswith("zh") else "en"
    return language, json.loads(Path(__file__).with_name("phrases.json").read_bytes())[language]


def link_for_the_user(tokens: Tokens, port: int) -> str:
    """For a terminal or a browser's command line, which other users can read, except on Windows."""
    return tokens.page_link(port, own_user_only=sys.platform != "win32")


def page_routes(tokens: Tokens, port: int) -> Blueprint:
    routes = Blueprint("page", __name__)
    folder = cache(unpacked_extension)
    # start.py installs it by itself.
    cuda_installer = cache(lambda: better_build() if IS_BUNDLE else None)

    @routes.get("/")
    def status() -> str:
        language, say = phrases_for(request.accept_languages.best or "zh")
        return render_template(
            "status.html",
            language=language,
            say=say,
            version=__version__,
            folder=folder(),
            is_bundle=IS_BUNDLE,
            downloads=download_page(),
            cuda_installer=cuda_installer(),
            python="py" if sys.platform == "win32" else "python3",
            in_firefox="Firefox/" in request.user_agent.string,
        )

    @routes.get("/localguard-firefox.zip")
    def firefox() -> Response:
        return Response(zipped("firefox"), mimetype="application/zip")

    @routes.post("/v1/page-link")
    def link() -> dict[str, str]:
        return {"url": tokens.page_link(port, parent=current_grant().client)}

    @routes.post("/v1/visit")
    def visit() -> dict[str, str]:
        link = tokens.grant(read_body(_Visit).link)
        if link and link.own_user_only and not is_own_user():
            advice = "`localguard open --any-user` prints one for a browser that runs under another account."
            raise Refusal(403, "other_user", f"This link is for the user who runs LocalGuard. {advice}")
        # A token rather than a cookie: cookies go to every port of 127.0.0.1.
        if token := link and link.role == "link" and tokens.spend_link(link):
            return {"token": token}
        raise Refusal(403, "link_spent", "This link is used up. `localguard open` makes a new one.")

    return routes
