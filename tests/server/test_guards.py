import re

import pytest

from tests.server.conftest import PORT

OPEN = {
    ("GET", "/"),
    ("GET", "/localguard-firefox.zip"),
    ("GET", "/v1/health"),
    ("POST", "/v1/pair"),
    ("POST", "/v1/visit"),
    ("GET", "/static/1"),
}


def every_route(app):
    return [
        (method, re.sub("<.*?>", "1", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    ]


def statuses(app, client, headers):
    return {
        client.open(path, method=method, headers=headers, json={}).status_code
        for method, path in every_route(app)
    }


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", "Basic YTpi", "Bearer é"])
def test_every_route_not_exempted_by_name_wants_a_token(app, stranger, authorization):
    for method, path in set(every_route(app)) - OPEN:
        reply = stranger.open(path, method=method, headers={"Authorization": authorization}, json={})
        assert (reply.status_code, reply.json["error"]) == (401, "bad_token"), path


@pytest.mark.parametrize(
    "path", ["/v1/health/../settings", "/v1/health/", "/static/../v1/settings", "/v1/settings?token=x"]
)
def test_no_path_slips_past_the_token(stranger, path):
    assert stranger.get(path).status_code in (401, 404)


@pytest.mark.parametrize(
    "host", [f"rebound.example:{PORT}", f"127.0.0.1.example:{PORT}", "127.0.0.1:1", "localhost", ""]
)
def test_a_foreign_host_is_refused_even_with_a_token(app, client, host):
    assert statuses(app, client, {"Host": host}) == {403}


@pytest.mark.parametrize(
    "origin",
    [
        "https://www.bilibili.com",
        "null",
        "",
        "http://127.0.0.1:8000",
        f"https://127.0.0.1:{PORT}",
        "https://chrome-extension.example",
    ],
)
def test_a_web_pages_origin_is_refused_even_with_a_token(app, client, origin):
    assert statuses(app, client, {"Origin": origin}) == {403}
    preflight = client.options("/v1/check", headers={"Origin": origin})
    assert preflight.status_code == 403
    assert "Access-Control-Allow-Origin" not in preflight.headers


def test_a_page_cannot_probe_with_a_tag_but_can_link_to_the_status_page(app, stranger):
    assert statuses(app, stranger, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}) == {403}
    assert (
        stranger.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code
        == 200
    )


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": f"http://127.0.0.1:{PORT}"},
        {"Host": f"localhost:{PORT}"},
        {"Origin": "chrome-extension://abc"},
        {"Sec-Fetch-Site": "none"},
    ],
)
def test_scripts_extensions_and_the_status_page_pass_with_a_token(client, headers):
    assert client.get("/v1/settings", headers=headers).status_code == 200


def test_an_extensions_preflight_is_answered(stranger):
    reply = stranger.options("/v1/check", headers={"Origin": "moz-extension://12-ab"})
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (204, "moz-extension://12-ab")


def test_a_form_is_not_taken_for_json(client):
    assert client.post("/v1/check", data='{"items": []}', content_type="text/plain").status_code == 415
