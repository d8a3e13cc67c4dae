"""Against a stand-in for the daemon, which leaves the texts of every reply pending."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Video
from tests.support.browser.widgets import Widgets
from tests.support.daemon import wait_for

SLOW, CLEARED, RITUAL, STUCK, POEM = "a slow insult", "cleared later", "ritual", "never done", "hello\nindeed"
API = {"oldest": 1, "newest": 2}
ABUSE = {"category": "abuse", "level": 1, "source": "offense", "spans": []}
JUNK = {"category": "junk", "level": 1, "source": "spam", "spans": []}
ACROSTIC = {**ABUSE, "category": "acrostic", "source": "acrostic", "message": "hi", "spans": [[0, 1], [6, 7]]}
CONDEMNED = "condemned by the first model"
PROVISIONAL = {CONDEMNED: [ABUSE], CLEARED: [ABUSE], RITUAL: [{**JUNK, "level": 3}]}
FINAL = {SLOW: [ABUSE], RITUAL: [JUNK], POEM: [ACROSTIC]}


class SlowDaemon(BaseHTTPRequestHandler):
    def do_GET(self):
        levels = {"abuse": 2, "junk": 2, "acrostic": 2}
        self.answer({"name": "localguard", "ready": True, "api": API, "enabled": True, "levels": levels})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        body = body or self.server.kept
        if self.path == "/v1/pair":
            return self.answer({"token": "token"})
        if self.path == "/v1/check":
            request = json.loads(body)
            texts = [item["text"] for item in request["items"]]
            self.server.asked.update(texts)
            hurry = request["context"]["hurry"]
            if CONDEMNED in texts and not hurry:
                self.server.second_model_answers.wait()
            pending = [text for text in texts if text == STUCK or (text == CONDEMNED and hurry)]
        else:
            self.server.kept = body
            texts = pending = [text for text in (SLOW, CLEARED, RITUAL, STUCK) if text.encode() in body]
        findings = [(PROVISIONAL if text in pending else FINAL).get(text, []) for text in texts]
        verdicts = [
            {"text": text, "hide": False, "findings": found, "severity": 0.5}
            for text, found in zip(texts, findings, strict=True)
            if found or self.path == "/v1/check"
        ]
        reply = {"remove": [], "total": len(texts), "ids": [], "clean": [], "handle": "kept"}
        return self.answer({"verdicts": verdicts, "pending": pending, **reply})

    def answer(self, fields):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({**fields, "revision": 1}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(chromium, elsewhere):
    """`asked` says how often it was asked about each text."""
    with ThreadingHTTPServer(("127.0.0.1", elsewhere), SlowDaemon) as server:
        server.asked = Counter()
        server.second_model_answers = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.second_model_answers.set()
        server.shutdown()
    chromium.store({f"pairing:{elsewhere}": {}})


def test_a_late_verdict_replaces_the_provisional_one_but_for_a_crowds_pardon(site, chromium, stand_in):
    site.watch(Video(SLOW, CLEARED, RITUAL))
    assert site.loaded() == [SLOW, CLEARED, RITUAL]
    expect(site.page.locator("[data-localguard]")).to_have_text([SLOW])
    expect(site.on_screen()).to_have_text([CLEARED, RITUAL])
    (line,) = chromium.ask_tab(site.page, "popup:hidden")["lines"]
    assert (line["text"], line["severity"], line["cut"]) == (SLOW, 0.5, False)


def test_asking_stops_when_it_leads_nowhere(site, chromium, stand_in):
    room = site.enter()
    room.evaluate("(text) => void room.list({ text })", STUCK)
    expect(room.locator(".chat-item")).to_be_visible()
    wait_for(
        lambda: chromium.ask_tab(site.page, "popup:diagnostics")["live"]["queued"] == 0, "asking to stop"
    )
    assert stand_in.asked[STUCK] == 4


def test_a_comment_folds_on_the_first_models_word_and_opens_if_the_second_clears_it(site, stand_in):
    site.watch(Video(comments=[Comment(CONDEMNED)]))
    site.scroll_to_comments()
    Widgets(site.page).expect("fold", ["Folded: Insults Show"])
    stand_in.second_model_answers.set()
    expect(site.comments()).to_have_text([CONDEMNED])


def test_an_opened_acrostic_shows_its_message(site, stand_in):
    site.watch(Video(comments=[Comment(POEM)]))
    site.scroll_to_comments()
    widgets = Widgets(site.page)
    widgets.click("fold")
    widgets.expect("fold", ["h", "i"], tag="MARK")
    assert "Hidden message: hi" in widgets.texts("fold", tag="P")
