import pytest
from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.replica import Replica
from tests.support.browser.widgets import Widgets
from tests.support.daemon import wait_for

INSULT, KIND = "主播是傻逼", "这首歌真好听"

# With each hold stretched for as long as a busy machine needs, only a verdict can show a line.
WATCH_FRAMES = """async (texts) => {
    const lines = texts.map((text) => room.say({ text }));
    await null;
    const nodes = lines.flatMap(Object.values);
    for (const hold of nodes.flatMap((node) => node.getAnimations())) {
        if (!(hold instanceof CSSAnimation)) hold.effect.updateTiming({ duration: 1e6 });
    }
    const isVisible = (node) => node.checkVisibility({ visibilityProperty: true });
    const atOnce = nodes.filter(isVisible).length;
    const painted = new Set();
    for (let frames = 0; frames < 3; frames += painted.size >= 2) {
        await new Promise(requestAnimationFrame);
        nodes.filter(isVisible).forEach((node) => painted.add(node));
    }
    return [atOnce, nodes.map((node) => painted.has(node))];
}"""

# When each hold ends by itself, counted from just after the extension has seen the line.
HOLD_ENDS = """async (text) => {
    const nodes = Object.values(room.say({ text }));
    await null;
    const now = performance.now();
    const holds = nodes.flatMap((node) => node.getAnimations()).filter((it) => !(it instanceof CSSAnimation));
    const ends = holds.map((hold) => hold.startTime + hold.effect.getComputedTiming().endTime - now);
    return [ends, nodes.map((node) => node.hasAttribute('data-localguard'))];
}"""


def say(room, text, how="say", **fields):
    room.evaluate(f"(message) => void room.{how}(message)", {"text": text, **fields})


def rows(room):
    return room.locator(".danmaku-item-right:visible")


def flying(room):
    return room.locator(".bili-danmaku-x-dm:visible")


@pytest.mark.parametrize("in_frame", [False, True], ids=["page", "iframe"])
def test_a_flagged_line_is_never_painted_in_the_list_or_the_overlay(site, chromium, in_frame):
    room = site.enter(in_frame=in_frame)
    assert room.evaluate(WATCH_FRAMES, [INSULT, KIND]) == [0, [False, False, True, True]]

    report = chromium.ask_tab(site.page, "popup:report")
    assert (report["hiddenOn"], report["total"], report["uploader"]["id"]) == ({"live": 1}, 2, "4100")
    wait_for(lambda: chromium.badge(site.page) == "1", "the badge")


def test_a_hold_ends_by_itself_within_200_ms_while_the_daemon_is_frozen(site, daemon):
    room = site.enter()
    with daemon.frozen():
        ends, marked = room.evaluate(HOLD_ENDS, INSULT)
        assert len(ends) == 2
        assert max(ends) < 200
        assert marked == [False, False]
        expect(rows(room)).to_have_text([INSULT])
        expect(flying(room)).to_have_text([INSULT])
        wait_for(lambda: room.evaluate(HOLD_ENDS, INSULT)[0] == [], "holding to stop")
    expect(rows(room)).to_have_count(0)


def test_everything_comes_back_when_the_extension_is_removed(playwright, daemon):
    with launch(playwright, [daemon.port]) as chromium:
        site = Replica(chromium.context.new_page())
        room = site.enter()
        say(room, INSULT)
        say(room, "nmsl", "superChat")
        expect(room.locator(".chat-item[data-localguard]")).to_have_count(2)

        chromium.uninstall()
        expect(room.locator("[data-localguard], [data-localguard-widget]")).to_have_count(0)
        assert room.evaluate(HOLD_ENDS, KIND) == [[], [False, False]]
        expect(rows(room)).to_have_text([INSULT, KIND])
        assert site.errors == []


def test_a_flagged_super_chat_folds_even_where_comments_are_removed(site, daemon):
    daemon.call("PATCH", "/v1/settings", {"comments": "remove"})
    room, widgets = site.enter(in_frame=True), Widgets(site.page)
    say(room, KIND, "superChat")
    say(room, INSULT, "superChat")
    room.evaluate("room.gift('傻逼 投喂 小花花')")

    widgets.expect("fold", ["Super Chat folded: Insults Show"] * 2)
    expect(room.locator(".text:visible, .content-message:visible")).to_have_text([KIND])
    expect(room.locator(".gift-item")).to_be_visible()
    widgets.click("fold")
    expect(room.locator(".text:visible, .content-message:visible")).to_have_text([INSULT, KIND, INSULT])
    widgets.expect("fold", ["Flagged: Insults Fold This was fine"] * 2)


@pytest.mark.usefixtures("unmerged")
def test_the_overlay_takes_its_senders_from_the_list_whichever_comes_first(site, chromium, daemon):
    daemon.call("POST", "/v1/rules", {"rules": [{"type": "user", "pattern": "666"}]})
    room = site.enter()
    say(room, "晚上好[笑]", uid=666)
    say(room, "晚安", "fly")
    say(room, "晚安", "list", uid=666)
    say(room, INSULT, "fly")
    say(room, "晚上好[笑]", uid=777)
    for _ in range(4):
        say(room, KIND, uid=888)

    expect(room.locator(".bili-danmaku-x-dm[data-localguard]")).to_have_count(5)
    expect(flying(room)).to_have_text(["晚上好", KIND, KIND])
    expect(rows(room)).to_have_text(["晚上好", KIND, KIND])
    assert chromium.ask_tab(site.page, "popup:report")["hidden"] == {"rule": 2, "abuse": 1, "flood": 2}


def test_a_rooms_history_is_no_flood(site):
    room = site.enter()
    for minute in range(4):
        say(room, KIND, "list", uid=888, time=1_700_000_000 + 60 * minute)
    say(room, INSULT, "list")
    expect(room.locator(".chat-item[data-localguard]")).to_have_count(1)
    expect(rows(room)).to_have_text([KIND] * 4)


def test_what_a_busy_room_keeps_is_bounded(site, chromium, daemon):
    room = site.enter()

    def kept():
        return chromium.ask_tab(site.page, "popup:diagnostics")["live"]

    with daemon.frozen():
        # A slow computer would send more at once than the list holds, and those rows are never seen.
        for _ in range(25):
            room.evaluate("(rush) => room.rush(rush)", {"texts": ["nmsl"], "count": 100, "perSecond": 2500})
        sizes = kept()
        assert sizes["rows"] > 1600
        assert sizes["queued"] <= 1600 + 160
        assert sizes["elements"] <= 600
        assert sizes["unpaired"] <= 2000
    wait_for(lambda: kept()["queued"] == 0, "the backlog to clear")

    # In waves that the list can hold, so that every line is still there when its verdict comes.
    for _ in range(11):
        room.evaluate("() => { for (let line = 0; line < 100; line++) room.list({ text: 'nmsl' }) }")
        expect(room.locator(".chat-item:not([data-localguard])")).to_have_count(0)
    hidden = chromium.ask_tab(site.page, "popup:hidden")
    assert len(hidden["lines"]) == 1000
    times = [line["time"] for line in hidden["lines"]]
    assert times == sorted(times, reverse=True)
    assert {item["hidden"] for item in chromium.ask_tab(site.page, "popup:lines")["items"]} == {True}
    assert hidden["omitted"] >= 100
    assert chromium.ask_tab(site.page, "popup:report")["hiddenOn"] == {"live": 1000 + hidden["omitted"]}
