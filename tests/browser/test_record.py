import json

from playwright.sync_api import expect

from tests.support.browser.content import UPLOADER, Comment, Line, Named, Video
from tests.support.browser.replica import CORS, FILES, ORIGIN
from tests.support.browser.widgets import Widgets
from tests.support.daemon import wait_for

INSULT, KIND, JUNK = "up主是傻逼", "这首歌真好听", "前排"
TROLL = Named(9001, "杠上开花")


def test_the_list_the_badge_and_the_timeline_follow_the_page(site, chromium):
    lines = [Line(INSULT, time=200, sender=TROLL.hash), Line(JUNK, time=201), Line(JUNK, time=30), KIND]
    video = site.watch(Video(*lines, comments=[Comment(INSULT, TROLL), Comment(KIND)]))
    widgets = Widgets(site.page)
    widgets.expect("timeline", ["1 hidden near 0:30", "2 hidden near 3:20"], tag="BUTTON")
    widgets.click("timeline", "3:20")
    assert site.page.evaluate("player.getCurrentTime()") == 200
    report = chromium.ask_tab(site.page, "popup:seek", time=100)
    assert (report["streams"], report["duration"]) == ([str(video.cid)], 600)

    site.push("nmsl")
    site.scroll_to_comments()
    wait_for(lambda: site.page.wait_for_timeout(0) or chromium.badge(site.page) == "5", "the badge")
    hidden = chromium.ask_tab(site.page, "popup:hidden")["lines"]
    insults = [line for line in hidden if line["reason"]["category"] == "abuse"]
    assert [[line.get(key) for key in ("kind", "text", "time", "sender", "cut")] for line in insults] == [
        ["comment", INSULT, None, "9001", False],
        ["danmaku", INSULT, 200, TROLL.hash, False],
        ["danmaku", "nmsl", 100, None, False],
    ]
    assert all(line["reason"]["spans"] for line in insults)
    assert [item["text"] for item in chromium.ask_tab(site.page, "popup:lines")["items"]] == [INSULT, KIND]

    site.page.evaluate("navigateTo", site.host(Video(KIND, comments=[Comment("好喜欢这一段")])).cid)
    expect(site.comments()).to_have_text(["好喜欢这一段"])
    widgets.expect("timeline", [])
    wait_for(lambda: chromium.badge(site.page) == "", "the badge to clear")


def test_levels_follow_the_uploader_and_then_the_series(site, chromium, daemon):
    series = Named(77, "山与海")
    overrides = [
        {"scope": "uploader", "id": str(UPLOADER.id), "name": "", "levels": {"junk": 0, "abuse": 0}},
        {"scope": "series", "id": "ugc77", "name": "", "levels": {"abuse": 2}},
    ]
    daemon.call("PATCH", "/v1/settings", {"overrides": overrides})
    site.watch(Video(JUNK, INSULT, series=series))
    assert site.loaded() == [JUNK]
    expect(site.push("nmsl")).to_have_attribute("data-localguard", "hidden")
    expect(site.on_screen()).to_have_text([JUNK])

    # The player asks for the next video's danmaku while the page still names the last uploader.
    site.page.evaluate("navigateTo", site.host(Video(JUNK, KIND, uploader=TROLL)).cid)
    site.loaded()
    expect(site.on_screen()).to_have_text([KIND])
    assert chromium.ask_tab(site.page, "popup:report")["uploader"] == {"id": "9001", "name": TROLL.name}

    site.watch(Video(JUNK), "/festival/")
    site.expect_on_screen([JUNK])
    assert chromium.ask_tab(site.page, "popup:report")["uploader"] == {"id": "4100", "name": UPLOADER.name}

    site.watch(Video(series=series), "/bangumi/play/ep")
    report = chromium.ask_tab(site.page, "popup:report")
    assert (report["uploader"], report["series"]) == (None, {"id": "md77", "name": "山与海"})


def test_new_rules_reach_what_the_page_already_has(site, chromium, daemon):
    site.watch(Video(KIND, JUNK, "泪目"))
    pushed = site.push(INSULT)
    expect(pushed).to_have_attribute("data-localguard", "hidden")
    drafts = [{"type": "word", "pattern": "好听"}]
    drafts += [{"action": "allow", "type": "word", "pattern": word} for word in (JUNK, "up主")]
    daemon.call("POST", "/v1/rules", {"rules": drafts})

    site.expect_on_screen([JUNK, "泪目", INSULT])
    assert chromium.ask_tab(site.page, "popup:report")["hidden"] == {"rule": 1}


def test_the_players_own_list_is_handed_over_as_it_is(site, chromium):
    site.watch(Video())
    assert chromium.ask_tab(site.page, "popup:player-list") == {"content": None}
    profile = json.dumps({"blockList": [{"type": 0, "filter": "剧透", "opened": True}]})
    site.page.evaluate("(profile) => localStorage.setItem('bpx_player_profile', profile)", profile)
    assert chromium.ask_tab(site.page, "popup:player-list") == {"content": profile}
    site.page.evaluate("localStorage.clear()")


def test_an_empty_page_is_not_taken_for_a_changed_site(site, chromium):
    site.watch(Video(comments=[Comment(KIND)]))
    site.page.evaluate("player.seek(60)")
    assert chromium.ask_tab(site.page, "popup:report")["unseen"] == []

    room = site.enter()
    room.evaluate("() => [1, 2, 3, 4].forEach(() => room.gift('投喂 小花花'))")
    assert chromium.ask_tab(site.page, "popup:report") is None


def test_a_redesign_is_noticed_and_described_without_any_text(site, chromium):
    def redesign(route):
        source = (FILES / route.request.url.rsplit("/", 1)[1]).read_text("utf-8")
        for old, new in [("seg.so", "segment"), ("bili-rich-text", "bili-text"), ("danmaku-item ", "said ")]:
            source = source.replace(old, new)
        route.fulfill(content_type="text/javascript; charset=utf-8", body=source)

    for script in ("player.js", "comments.js", "room.js"):
        site.answer(f"/replica/{script}", redesign)
    site.answer("/web/segment", lambda route: route.fulfill(headers=CORS, body=b""))
    video = site.watch(Video(INSULT, comments=[Comment(INSULT, TROLL), Comment(KIND), Comment(KIND)]))
    site.scroll_to_comments()
    expect(site.page.locator("bili-text")).to_have_count(3)
    assert chromium.ask_tab(site.page, "popup:report")["unseen"] == ["danmaku", "comment"]

    diagnostics = chromium.ask_tab(site.page, "popup:diagnostics")
    assert diagnostics["page"] == f"{ORIGIN.removeprefix('https://')}/video"
    assert diagnostics["unknownRequests"] == ["x/v2/dm/wbi/web/segment"]
    assert "bili-text" in diagnostics["markup"]["comments"]
    described = json.dumps(diagnostics, ensure_ascii=False)
    assert described.isascii()
    assert not any(str(number) in described for number in (video.cid, TROLL.id, UPLOADER.id))

    site.enter().evaluate("() => [1, 2, 3].forEach(() => room.list({ text: '晚上好' }))")
    assert chromium.ask_tab(site.page, "popup:report")["unseen"] == ["live"]
