import json

import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Line, Named, Video
from tests.support.browser.own_pages import add_rules, saved_rules
from tests.support.browser.widgets import Widgets

INSULT, KIND, MEME = "up主是傻逼", "这首歌真好听", "今天也是想吃火锅的一天"
BORE = Named(5150, "话痨")


def rules(daemon):
    listed = daemon.call("GET", "/v1/rules")["rules"]
    assert all(rule["origin"] == "correction" for rule in listed)
    return [(rule["action"], rule["type"], rule["pattern"]) for rule in listed]


def point_at(site, locator):
    """Danmaku let the pointer through, so Playwright would refuse to hover over one."""
    expect(locator).to_be_visible()
    locator.hover(force=True)
    widgets = Widgets(site.page)
    widgets.click("picker")
    return widgets


def test_this_was_fine_acts_at_once_and_can_be_undone(site, daemon):
    site.watch(Video(comments=[Comment(INSULT), Comment(f"{INSULT}！！"), Comment("nmsl")]))
    site.scroll_to_comments()
    widgets = Widgets(site.page)
    widgets.expect("fold", ["Folded: Insults Show"] * 3)

    # On the far end of the bar, where it says Show.
    bar = site.page.locator("[data-localguard-widget=fold]").first.bounding_box()
    site.page.mouse.dblclick(bar["x"] + bar["width"] - 20, bar["y"] + bar["height"] - 15)
    widgets.expect("fold", ["Flagged: Insults Fold This was fine", *["Folded: Insults Show"] * 2])
    assert rules(daemon) == []

    widgets.click("fold", "This was fine", times=2)
    expect(site.comments()).to_have_text([INSULT, f"{INSULT}！！"])
    widgets.expect("fold", ["Folded: Insults Show"])
    assert rules(daemon) == [("allow", "like", INSULT)]

    widgets.click("panel", "Undo")
    expect(site.page.locator("[data-localguard]")).to_have_count(3)
    assert rules(daemon) == []


@pytest.mark.usefixtures("unmerged")
def test_blocking_a_commenter_by_keyboard_reaches_their_danmaku(site, daemon):
    lines = [Line(MEME, sender=BORE.hash), Line("泪目", sender=BORE.hash), "泪目"]
    site.watch(Video(*lines, comments=[Comment(KIND, BORE), Comment(KIND)]))
    site.scroll_to_comments()
    expect(site.comments()).to_have_count(2)

    site.page.get_by_role("link", name=BORE.name).focus()
    # Tabbing scrolls the page, and the event for that can come after any of the keys.
    for key in ("Tab", "Tab", "Enter", "Tab", "Enter"):
        site.page.evaluate("dispatchEvent(new Event('scroll'))")
        site.page.keyboard.press(key)
    expect(site.comments()).to_have_count(1)
    assert rules(daemon) == [("block", "user", "5150")]
    assert saved_rules(daemon, "person", "line") == [(BORE.name, KIND)]
    # Someone else wrote 泪目 too.
    site.expect_on_screen(["泪目"])

    Widgets(site.page).expect("panel", ["This person is now blocked. Undo Close"])
    site.page.keyboard.press("Enter")
    expect(site.comments()).to_have_count(2)
    expect(site.on_screen()).to_have_text([MEME, "泪目", "泪目"])


def test_the_shield_stays_for_the_keyboard_when_the_pointer_moves_away(site):
    site.watch(Video(comments=[Comment(KIND, BORE)]))
    site.scroll_to_comments()
    expect(site.comments()).to_have_count(1)
    site.page.get_by_role("link", name=BORE.name).focus()
    site.page.mouse.move(2, 2)
    # Timers fire in order, so the one for the resting pointer has by then.
    site.page.evaluate("new Promise((resolve) => setTimeout(resolve, 201))")
    for key in ("Tab", "Tab", "Enter"):
        site.page.keyboard.press(key)
    Widgets(site.page).expect("panel", ["Hide lines like this", "Block this person"], tag="BUTTON")


@pytest.mark.usefixtures("unmerged")
def test_a_danmakus_sender_is_blocked_only_if_it_can_be_told(site, daemon):
    site.watch(Video(Line(MEME, sender=BORE.hash), "泪目", "泪目"))
    widgets = point_at(site, site.on_screen().last)
    widgets.click("panel", "Block this person")
    widgets.expect("panel", ["LocalGuard cannot tell who sent this line. Close"])
    site.page.keyboard.press("Escape")

    point_at(site, site.on_screen().first).click("panel", "Block this person")
    expect(site.on_screen()).to_have_text(["泪目", "泪目"])
    assert rules(daemon) == [("block", "sender", BORE.hash)]


def test_undo_keeps_a_rule_that_was_only_switched_on(site, daemon):
    add_rules(daemon, {"type": "sender", "pattern": BORE.hash, "origin": "imported", "enabled": False})
    site.watch(Video(Line(MEME, sender=BORE.hash)))
    widgets = point_at(site, site.on_screen())
    widgets.click("panel", "Block this person")
    widgets.click("panel", "Undo")
    widgets.expect("panel", ["Undone. Close"])
    assert saved_rules(daemon, "pattern", "origin", "enabled") == [(BORE.hash, "imported", False)]


@pytest.mark.usefixtures("unmerged")
def test_hide_lines_like_this_reaches_a_rooms_list_and_overlay(site, daemon):
    room = site.enter(in_frame=True)
    room.evaluate("(texts) => texts.forEach((text) => room.say({ text }))", [MEME, KIND, f"{MEME}啊"])
    rows = room.locator(".danmaku-item-right:visible")
    expect(rows).to_have_count(3)

    point_at(site, rows.first).click("panel", "Hide lines like this")
    expect(rows).to_have_text([KIND])
    expect(room.locator(".bili-danmaku-x-dm:not([data-localguard])")).to_have_text([KIND])
    assert rules(daemon) == [("block", "like", MEME)]


def test_the_shield_acts_on_the_row_that_was_aimed_at_while_the_chat_moves_on(site, daemon):
    room, widgets = site.enter(), Widgets(site.page)
    gifts = "(count) => { for (let row = 0; row < count; row++) room.gift('投喂 小花花') }"
    room.evaluate(gifts, 30)
    room.evaluate("(message) => void room.list(message)", {"text": MEME, "uid": BORE.id, "name": BORE.name})
    room.locator(".danmaku-item-right").hover()
    room.evaluate("(text) => void room.list({ text })", KIND)
    widgets.expect("picker", [f"{BORE.name}: {MEME}"])

    # Its row leaves the list altogether, and the pointer crosses others on its way.
    box = room.locator(".chat-item").last.bounding_box()
    room.evaluate(gifts, 100)
    site.page.mouse.move(box["x"] + box["width"] - 40, box["y"] + box["height"] / 2, steps=3)
    widgets.click("picker")
    widgets.click("panel", "Block this person")
    widgets.expect("panel", ["This person is now blocked. Undo Close"])
    assert saved_rules(daemon, "pattern", "person", "line") == [("5150", BORE.name, MEME)]


def test_a_rule_that_cannot_hide_its_line_says_why_and_offers_the_fix(site, daemon):
    add_rules(daemon, {"type": "word", "pattern": "火锅", "action": "allow"})
    daemon.call("PATCH", "/v1/settings", {"levels": {"rule": 0}})
    site.watch(Video(MEME))
    widgets = point_at(site, site.on_screen())
    widgets.click("panel", "Hide lines like this")
    widgets.expect("panel", ["Change all of these", "Undo", "Close"], tag="BUTTON")
    (said,) = widgets.texts("panel", tag="P")
    assert "does not act on this line" in said
    assert "“My rules” is switched off." in said
    assert "One of your allow rules keeps it visible." in said
    site.expect_on_screen([MEME])

    widgets.click("panel", "Change all of these")
    widgets.expect("panel", ["Undo", "Close"], tag="BUTTON")
    site.expect_on_screen([])
    assert sorted(saved_rules(daemon, "action", "enabled")) == [("allow", False), ("block", True)]


def test_a_correction_that_fails_says_so(site, chromium, daemon, spare_port):
    site.watch(Video(MEME))
    widgets = point_at(site, site.on_screen())
    chromium.use_port(spare_port)
    try:
        widgets.click("panel", "Hide lines like this")
        widgets.expect("panel", ["LocalGuard did not answer. Check that it is running. Close"])
    finally:
        chromium.use_port(daemon.port)
    expect(site.on_screen()).to_have_text([MEME])


def test_the_page_can_neither_read_a_rule_nor_make_one(site, chromium, daemon):
    rule = {"type": "regex", "pattern": "火[锅鍋]", "note": "私人备注"}
    revision = daemon.call("POST", "/v1/rules", {"rules": [rule]})["revision"]
    site.add_script("eavesdropper.js")
    site.watch(Video(MEME, comments=[Comment(MEME), Comment(KIND)]))
    site.scroll_to_comments()
    widgets = Widgets(site.page)
    widgets.click("fold")
    point_at(site, site.comments().last)

    widgets.click_by_script("fold", "This was fine")
    widgets.click_by_script("panel", "Hide lines like this")
    site.page.evaluate(
        """(text) => {
            const correction = { action: 'block-line', line: { text, kind: 'comment' } };
            for (const type of ['content:correct', 'localguard:correct']) {
                postMessage({ type, correction }, '/');
                dispatchEvent(new CustomEvent(type, { detail: correction }));
            }
        }""",
        KIND,
    )
    hosts = site.page.locator("[data-localguard-widget]")
    assert hosts.count() >= 2
    reached = hosts.evaluate_all("(hosts) => hosts.map((it) => (it.click(), it.shadowRoot ?? it.innerText))")
    assert set(reached) == {""}

    # The viewer's own click comes last, so any forged change would have arrived before it.
    assert daemon.settings()["revision"] == revision
    widgets.click("panel", "Block this person")
    expect(site.page.locator("[data-localguard=folded]")).to_have_count(1)
    assert [each["type"] for each in daemon.call("GET", "/v1/rules")["rules"]].count("like") == 0

    everything = json.dumps(site.page.evaluate("[overheard, allMarkup()]"), ensure_ascii=False)
    assert KIND in everything
    for secret in ("鍋", rule["note"], "regex", "Flagged", chromium.token(daemon.port)):
        assert secret not in everything
