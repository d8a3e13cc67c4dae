import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import ORIGIN, Replica, Video
from tests.support.builders import record, segment


@pytest.fixture
def insult(daemon):
    """A reply's bytes, and the ranges that an honest request for it gets."""
    data = segment(record("nmsl"))
    ranges = daemon.call("POST", "/v1/segment", data)["remove"]
    assert ranges
    return list(data), ranges


def test_the_page_learns_byte_ranges_and_never_the_token(site, chromium, daemon):
    site.add_script("eavesdropper.js")
    site.set_engine("absent")
    site.watch(Video(*MIXED))
    site.push("nmsl")
    expect(site.on_screen()).to_have_text(HARMLESS)

    overheard = site.page.evaluate("overheard")
    stored = site.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    sent = [json.dumps([request.url, request.all_headers()]) for request in site.requests]
    everything = "".join([*overheard, stored, *sent, site.page.content()])
    assert any(message.startswith("[[") for message in overheard)
    assert chromium.token(daemon.port) not in everything
    assert "abuse" not in everything


def test_a_page_can_load_only_the_content_modules_of_the_extensions_files(site, chromium):
    site.watch(Video())
    script = "(url) => fetch(url).then(({ ok }) => ok, () => false)"
    paths = ["content/main.js", "manifest.json", "worker/daemon.js", "ui/options/options.html"]
    assert [site.page.evaluate(script, chromium.url(path)) for path in paths] == [True, False, False, False]


def test_a_web_page_cannot_use_the_daemon_even_with_a_token(site, chromium, daemon):
    site.watch(Video())
    before = daemon.settings()
    # Otherwise the browser would stop these requests, and the daemon would go untested.
    site.page.context.grant_permissions(["local-network-access"], origin=ORIGIN)
    script = """async ([base, token]) => {
        const attempt = (path, options) =>
            fetch(base + path, options).then(({ type }) => type, () => 'blocked');
        const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
        return [
            await attempt('/v1/health'),
            await attempt('/v1/pair', { method: 'POST', body: '{}' }),
            await attempt('/v1/settings', { method: 'PATCH', headers, body: '{"enabled": false}' }),
            await attempt('/v1/pair?blind', { method: 'POST', body: '{}', mode: 'no-cors' }),
        ];
    }"""
    session = site.page.context.new_cdp_session(site.page)
    statuses = []
    session.on("Network.responseReceivedExtraInfo", lambda response: statuses.append(response["statusCode"]))
    session.send("Network.enable")

    outcomes = site.page.evaluate(script, [daemon.url, chromium.token(daemon.port)])
    site.page.context.clear_permissions()

    assert outcomes[:3] == ["blocked"] * 3
    assert set(statuses) == {403}
    assert daemon.settings() == before


def test_malformed_and_oversized_page_messages_get_no_judgement(site, daemon, insult):
    data, ranges = insult
    site.watch(Video())
    before = daemon.settings()
    script = """async (data) => {
        const bytes = new Uint8Array(data);
        const body = new Blob([bytes]);
        const padding = new Uint8Array([0x32, 0x80, 0x80, 0x80, 0x04]);
        for (const type of ['popup:change-settings', 'content:judge-lines', 'localguard:reply']) {
            postMessage({ type, changes: { enabled: false }, items: [{ text: 'nmsl' }] }, '/');
        }
        postMessage(null, '/');
        return [
            await probe.forge({ body, stream: '1&x=/../settings' }),
            await probe.forge({ body, stream: 1 }),
            await probe.forge({ body, part: 'x'.repeat(101) }),
            await probe.forge({ body: 'nmsl' }),
            await probe.forge({ body: new Blob([bytes, padding, new Uint8Array(2 ** 23)]) }),
            await probe.forge({ body, path: '/v1/settings', method: 'PATCH' }),
        ];
    }"""
    assert site.page.evaluate(script, data) == [[], [], [], [], [], ranges]
    assert daemon.settings() == before


def test_a_flood_of_page_messages_is_cut_off_for_that_tab_only(site, chromium, insult):
    data, ranges = insult
    site.watch(Video())
    # In waves that the tab's backlog can hold, so that it is the rate that runs out.
    script = """async (data) => {
        const body = new Blob([new Uint8Array(data)]);
        const answers = [];
        while (answers.length < 1000 && answers.every((ranges) => ranges.length > 0)) {
            answers.push(...await Promise.all(Array.from({ length: 20 }, () => probe.forge({ body }))));
        }
        return answers;
    }"""
    answers = site.page.evaluate(script, data)
    assert answers[:40] == [ranges] * 40
    assert [] in answers

    other = Replica(chromium.context.new_page())
    other.add_script("no-deadline.js")
    other.watch(Video(*MIXED))
    assert other.loaded() == HARMLESS


def test_another_program_on_the_port_gets_neither_token_nor_text(site, chromium, elsewhere):
    seen = set()

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.add((self.command, self.path, self.headers["Authorization"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"name": "something else", "ready": true}')

        do_POST = do_PATCH = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", elsewhere), Stranger) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            site.watch(Video(*MIXED))
            assert site.loaded() == MIXED
            title = chromium.open_popup().locator("#trouble-title")
            expect(title).to_have_text(f"Another program has port {elsewhere}")
        finally:
            server.shutdown()
    assert seen == {("GET", "/v1/health", None)}
