"""Who gets a token, whom it works for, and what ends with it."""

import time

import pytest

from localguard.server.page import link_for_the_user
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.server.conftest import PORT
from tests.server.test_pairing import OTHER, PINNED, admitted, pair

CHROME = "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36"
EDGE = f"{CHROME} Edg/140.0.0.0"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def link_of(browser, token):
    return browser.post("/v1/page-link", headers=bearer(token)).json["url"].partition("#link=")[2]


def visit(browser, link):
    return browser.post("/v1/visit", json={"link": link})


def allow(browser, token, origin=OTHER, **body):
    asked = pair(browser, origin, **body).json
    browser.post(f"/v1/waiting/{asked['code']}", json={"allow": True}, headers=bearer(token))
    return lambda: pair(browser, origin, request=asked["request"])


def extensions(client):
    return [known for known in client.get("/v1/clients").json["clients"] if known["name"] != "test"]


def test_another_user_needs_an_allow_click_and_is_marked(other_user, client):
    asked = pair(other_user, PINNED)
    assert asked.status_code == 202
    assert [waiting["own_user"] for waiting in client.get("/v1/clients").json["waiting"]] == [False]
    client.post(f"/v1/waiting/{asked.json['code']}", json={"allow": True})
    assert admitted(other_user, pair(other_user, PINNED, request=asked.json["request"]).json["token"])


def test_a_server_that_names_no_peer_pairs_nobody_unasked(app):
    assert pair(app.test_client(), PINNED).status_code == 202


def test_what_was_given_to_the_user_is_worthless_to_another(stranger, other_user, tokens, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    link = link_for_the_user(tokens, PORT).partition("#link=")[2]
    assert visit(other_user, link).json["error"] == "other_user"
    page = visit(stranger, link).json["token"]
    for token in (page, pair(stranger, PINNED).json["token"], allow(stranger, page)().json["token"]):
        assert admitted(stranger, token) and not admitted(other_user, token)
        assert other_user.post("/v1/quit", headers=bearer(token)).status_code == 401


def test_another_user_neither_crowds_out_the_viewer_nor_opens_page_after_page(
    stranger, other_user, pages_shown, monkeypatch
):
    for number in range(8):
        pair(other_user, OTHER, profile=str(number))
    asked = pair(stranger, OTHER, profile="0").json
    pair(other_user, OTHER, profile="0")
    assert pair(stranger, OTHER, request=asked["request"]).status_code == 202
    later = time.monotonic() + 301
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert pair(other_user, OTHER).status_code == 202
    assert len(pages_shown) == 2


def test_revoking_ends_all_that_came_from_the_client_and_nothing_else(stranger, client):
    token, bystander = (pair(stranger, PINNED, profile=profile).json["token"] for profile in "ab")
    page = visit(stranger, link_of(stranger, token)).json["token"]
    later_page = visit(stranger, link_of(stranger, page)).json["token"]
    accomplice = allow(stranger, page, profile="c")().json["token"]
    renewed = allow(stranger, accomplice, profile="c")().json["token"]
    collect, unspent = allow(stranger, page), link_of(stranger, later_page)
    other_page = visit(stranger, link_of(stranger, bystander)).json["token"]
    assert all(admitted(stranger, each) for each in (token, page, later_page, renewed))

    client.delete(f"/v1/clients/{extensions(client)[0]['id']}")
    assert not any(admitted(stranger, each) for each in (token, page, later_page, accomplice, renewed))
    assert visit(stranger, unspent).status_code == collect().status_code == 403
    assert admitted(stranger, bystander) and admitted(stranger, other_page)


def test_pairing_again_replaces_that_profiles_token_alone(stranger, client):
    profiles = [f"profile-{number}" for number in range(6)]
    first, second = ([pair(stranger, PINNED, profile=each).json["token"] for each in profiles] for _ in "12")
    assert not any(admitted(stranger, token) for token in first)
    assert all(admitted(stranger, token) for token in second)
    assert len(extensions(client)) == 6


@pytest.mark.parametrize("names_a_profile", [False, True])
def test_abandoned_tokens_do_not_pile_up(stranger, client, monkeypatch, names_a_profile):
    stranger.environ_base["HTTP_USER_AGENT"] = EDGE
    in_edge = pair(stranger, PINNED).json["token"]
    stranger.environ_base["HTTP_USER_AGENT"] = CHROME
    in_use, start = pair(stranger, PINNED).json["token"], time.time()
    for number in range(1, 7):
        monkeypatch.setattr(time, "time", lambda number=number: start + number * 8 * 86_400)
        pair(stranger, PINNED, profile=str(number) if names_a_profile else None)
        assert admitted(stranger, in_use)
    assert [known["browser"] for known in extensions(client)] == ["Edge", "Chrome", "Chrome", "Chrome"]
    assert admitted(stranger, in_edge)


def test_the_last_use_is_shown_at_once_and_saved_once_an_hour(stranger, client, home, monkeypatch):
    token, start = pair(stranger, PINNED).json["token"], time.time()
    for seconds, saved in ((600, 0), (3700, 3700), (4000, 3700)):
        monkeypatch.setattr(time, "time", lambda seconds=seconds: start + seconds)
        stranger.get("/v1/settings", headers=bearer(token)).close()
        assert extensions(client)[0]["last_used"] == start + seconds
        assert Tokens(Store(home)).clients()[-1].last_used == pytest.approx(start + saved, abs=60)
