import base64
import hashlib
import json
import time
from types import SimpleNamespace

import pytest

from localguard.core.addresses import PINNED_ORIGINS
from localguard.core.resources import extension_folder

(PINNED,) = PINNED_ORIGINS
OTHER = "moz-extension://0a1b-2c3d"


def pair(stranger, origin, **body):
    return stranger.post("/v1/pair", json=body, headers={"Origin": origin})


def admitted(stranger, token):
    return stranger.get("/v1/settings", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_the_pinned_id_is_the_shipped_extensions():
    key = base64.b64decode(json.loads((extension_folder() / "manifest.json").read_bytes())["key"])
    letters = "".join(chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(key).hexdigest()[:32])
    assert f"chrome-extension://{letters}" == PINNED


def test_a_pinned_extension_pairs_by_itself_and_each_gets_its_own_token(stranger, pages_shown, home):
    first, second = (pair(stranger, PINNED).json["token"] for _ in range(2))
    assert first != second
    assert admitted(stranger, first) and admitted(stranger, second)
    assert not pages_shown
    assert first.encode() not in (home / "localguard.sqlite3").read_bytes()


def test_only_an_extension_can_ask(stranger):
    assert stranger.post("/v1/pair", json={}).status_code == 403


def test_another_extension_needs_one_allow_click(stranger, client, pages_shown):
    asked = pair(stranger, OTHER).json
    assert pages_shown == [True]
    assert pair(stranger, OTHER, request=asked["request"]).status_code == 202
    assert (
        stranger.post(
            f"/v1/waiting/{asked['code']}", json={"allow": True}, headers={"Origin": OTHER}
        ).status_code
        == 401
    )
    assert client.get("/v1/clients").json["waiting"] == [
        {"name": OTHER, "code": asked["code"], "browser": None, "own_user": True}
    ]

    client.post(f"/v1/waiting/{asked['code']}", json={"allow": True})
    assert pair(stranger, "chrome-extension://thief", request=asked["request"]).status_code == 404
    assert admitted(stranger, pair(stranger, OTHER, request=asked["request"]).json["token"])
    assert pair(stranger, OTHER, request=asked["request"]).status_code == 404


def test_a_denied_extension_gets_nothing(stranger, client):
    asked = pair(stranger, OTHER).json
    client.post(f"/v1/waiting/{asked['code']}", json={"allow": False})
    assert pair(stranger, OTHER, request=asked["request"]).json["error"] == "pairing_denied"


def test_a_request_expires(stranger, monkeypatch):
    asked, later = pair(stranger, OTHER).json, time.monotonic() + 301
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert pair(stranger, OTHER, request=asked["request"]).json["error"] == "pairing_expired"


def test_asking_again_and_again_opens_one_page_and_fills_no_memory(stranger, pages_shown):
    replies = [pair(stranger, f"chrome-extension://e{number}").status_code for number in range(10)]
    assert replies == [202] * 8 + [429] * 2
    assert pages_shown == [True]


def test_revoking_ends_one_token_and_automatic_pairing(stranger, client):
    token = pair(stranger, PINNED).json["token"]
    (paired,) = (known for known in client.get("/v1/clients").json["clients"] if known["name"] == PINNED)
    assert [known["name"] for known in client.delete(f"/v1/clients/{paired['id']}").json["clients"]] == [
        "test"
    ]
    assert not admitted(stranger, token)
    assert pair(stranger, PINNED).status_code == 202
    assert client.delete(f"/v1/clients/{10**30}").status_code == 404


def test_a_link_opens_the_full_page_once(stranger, client):
    link = client.post("/v1/page-link").json["url"].partition("#link=")[2]
    assert not admitted(stranger, link)
    assert admitted(stranger, stranger.post("/v1/visit", json={"link": link}).json["token"])
    assert stranger.post("/v1/visit", json={"link": link}).status_code == 403


def test_links_and_page_tokens_expire(stranger, tokens, monkeypatch):
    link, page, tomorrow = tokens.issue("link"), tokens.issue("page"), time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert stranger.post("/v1/visit", json={"link": link}).status_code == 403
    assert not admitted(stranger, page)


@pytest.mark.parametrize(("language", "state"), [("en-GB", "Running"), ("zh-CN,en;q=0.5", "运行中")])
def test_without_a_token_the_page_holds_state_and_instructions_only(stranger, language, state):
    pair(stranger, OTHER)
    page = stranger.get("/", headers={"Accept-Language": language})
    assert f">{state}<" in page.text
    assert str(extension_folder()) in page.text
    assert OTHER not in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(("platform", "python"), [("win32", "py"), ("darwin", "python3")])
def test_the_locked_page_names_the_systems_own_python(stranger, monkeypatch, platform, python):
    monkeypatch.setattr("localguard.server.page.sys", SimpleNamespace(platform=platform))
    assert f"<code>{python} start.py open</code>" in stranger.get("/").text
