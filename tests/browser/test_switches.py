"""Every change acts in both directions: on a player that withholds by id, and on one that must be cut."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.content import UPLOADER, Comment, Line, Named, Video
from tests.support.browser.lines import HARMLESS, INSULTS, JUNK, MIXED
from tests.support.browser.own_pages import add_rules, press, without_manifest_key
from tests.support.browser.replica import Replica
from tests.support.daemon import wait_for

NOW = 100
FLOOD = [Line("泪目", time=NOW - 4 + number / 2, sender="ab12") for number in range(8)]
PLAYBACK = "[player.getCurrentTime(), player.isPaused()]"
TIMED_LOAD = """async (url) => {
    const start = performance.now();
    const { response } = await probe.load(url);
    return [performance.now() - start, probe.texts(response)];
}"""


@pytest.fixture(params=["withheld", "cut"])
def is_cut(request, hasty_site):
    if request.param == "cut":
        hasty_site.set_engine("absent")
    return request.param == "cut"


def pause_at_now(site, *lines):
    site.watch(Video(*(Line(line, time=NOW) if isinstance(line, str) else line for line in lines)))
    site.page.evaluate("(now) => { player.seek(now); player.pause() }", NOW)


def change(daemon, **fields):
    daemon.call("PATCH", "/v1/settings", fields)


@pytest.mark.usefixtures("unmerged")
def test_the_popups_switches_act_both_ways_and_playback_stays_as_it_was(site, is_cut, chromium):
    pause_at_now(site, "前方高能", INSULTS[0], *JUNK, *FLOOD)
    usual = ["前方高能", "泪目", "泪目"]
    site.expect_on_screen(usual)
    popup = chromium.open_popup(over=site.page)

    for name, returning in [
        ("Junk", JUNK),
        ("Floods", ["泪目"] * 6),
        ("Filter danmaku", [INSULTS[0], *JUNK, *["泪目"] * 6]),
    ]:
        for is_on, shown in [(False, usual + returning), (True, usual)]:
            popup.get_by_role("switch", name=name).set_checked(is_on)
            site.expect_on_screen(shown)
            assert site.page.evaluate(PLAYBACK) == [NOW, True]
    assert (site.page.evaluate("player.loads") > 1) == is_cut
    expect(popup.locator("#hidden-count")).to_have_text("9")
    expect(popup.locator("#notice")).to_be_hidden()
    wait_for(lambda: chromium.badge(site.page) == "9", "the icon's count")


@pytest.mark.usefixtures("unmerged")
def test_a_rule_acts_both_ways_on_one_senders_copy(site, is_cut, daemon):
    site.watch(Video(Line("泪目", sender="ab12"), "泪目"))
    add_rules(daemon, {"type": "sender", "pattern": "ab12"})
    site.expect_on_screen(["泪目"])
    (rule,) = daemon.call("GET", "/v1/rules")["rules"]
    daemon.call("POST", "/v1/rules/remove", {"ids": [rule["id"]]})
    site.expect_on_screen(["泪目", "泪目"])
    assert site.page.evaluate(PLAYBACK) == [0, False]


def test_no_line_is_judged_twice_and_no_switch_or_rule_sends_a_segment_again(site, daemon, go_between):
    site.watch(Video(*MIXED))
    site.expect_on_screen(HARMLESS)
    expect(site.push("好耶")).to_be_visible()
    checked = wait_for(lambda: go_between.bodies["/v1/check"], "the pushed line")
    assert [item["text"] for body in checked for item in json.loads(body)["items"]] == ["好耶"]

    go_between.bodies.clear()
    change(daemon, levels={"junk": 0})
    site.expect_on_screen([*HARMLESS, *JUNK, "好耶"])
    add_rules(daemon, {"type": "word", "pattern": INSULTS[0], "action": "allow"})
    site.expect_on_screen([*HARMLESS, *JUNK, "好耶", INSULTS[0]])
    assert set(go_between.bodies["/v1/segment"]) == {b""}


def test_a_reply_that_the_daemon_has_forgotten_is_sent_again(site, daemon, go_between):
    go_between.changes["/v1/segment"] = {"handle": "forgotten"}
    site.watch(Video(*MIXED))
    add_rules(daemon, {"type": "word", "pattern": INSULTS[0], "action": "allow"})
    site.expect_on_screen([*HARMLESS, INSULTS[0]])


@pytest.mark.usefixtures("unmerged")
def test_a_late_answer_applies_whole(hasty_site, is_cut, daemon):
    with daemon.frozen():
        pause_at_now(hasty_site, INSULTS[0], *FLOOD)
        hasty_site.expect_on_screen([INSULTS[0], *["泪目"] * 8])
    hasty_site.expect_on_screen(["泪目"] * 2)
    assert hasty_site.page.evaluate(PLAYBACK) == [NOW, True]


def test_the_real_deadline_releases_the_original_after_a_second_and_a_half(hasty_site, daemon):
    hasty_site.watch(Video())
    with daemon.frozen():
        waited, texts = hasty_site.page.evaluate(TIMED_LOAD, hasty_site.host(Video(*MIXED)).url())
    assert texts == MIXED
    assert 1500 <= waited < 5000


def test_a_hooked_player_gets_its_reply_at_once_and_draws_nothing_unjudged(site, daemon):
    site.watch(Video(*(Line(text, time=360) for text in MIXED)))
    with daemon.frozen():
        site.page.evaluate("player.seek(360)")
        site.page.wait_for_function("player.loading === 0", polling=20)
        assert site.page.evaluate("player.lines.length") == len(MIXED)
        assert site.page.locator(".bili-danmaku-x-show").count() == 0
    site.expect_on_screen(HARMLESS)


@pytest.mark.usefixtures("unmerged")
def test_a_player_that_ignores_its_predicate_is_found_out_and_cut(site, chromium):
    site.set_engine("ignored")
    pause_at_now(site, *INSULTS, *FLOOD)
    site.expect_on_screen(["泪目"] * 2)
    assert site.received() == ["泪目"] * 2
    assert site.page.evaluate(PLAYBACK) == [NOW, True]
    assert chromium.ask_tab(site.page, "popup:diagnostics")["isHooked"] is False


def test_a_player_that_can_be_neither_hooked_nor_reloaded_leaves_that_to_the_viewer(site, chromium, daemon):
    site.set_engine("absent")
    site.watch(Video("泪目", *JUNK))
    site.page.evaluate("player.reload = undefined")
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#hidden-count")).to_have_text("2")
    change(daemon, enabled=False)
    expect(popup.locator("#notice")).to_contain_text("brings 2 of them back")
    assert popup.locator("body").bounding_box()["height"] <= 600, "taller than a popup may be"
    expect(popup.locator("#hidden-count")).to_have_text("2")
    wait_for(lambda: chromium.badge(site.page) == "2", "the icon's count")

    with site.page.expect_navigation():
        press(popup, "Reload player")
    site.expect_on_screen(["泪目", *JUNK])


def test_withheld_lines_are_hidden_in_the_list_panel_and_the_positioned_layer(site, daemon):
    add_rules(daemon, {"type": "sender", "pattern": "ab12"})
    site.watch(Video(INSULTS[2], "泪目", Line("星", mode=7, sender="ab12"), Line("月", mode=7)))
    site.page.evaluate("player.openList()")
    expect(site.page.locator(".dm-info-dm:visible")).to_have_text(["泪目", "星", "月"])
    expect(site.page.locator(".bpx-player-adv-dm-wrap > :visible")).to_have_text(["月"])
    change(daemon, enabled=False)
    expect(site.page.locator(".dm-info-dm:visible, .bpx-player-adv-dm-wrap > :visible")).to_have_count(6)


def test_the_next_video_never_gets_the_last_uploaders_levels(site, is_cut, daemon):
    lenient = {"scope": "uploader", "id": str(UPLOADER.id), "name": "", "levels": {"junk": 0}}
    other = {"scope": "uploader", "id": "9001", "name": "", "levels": {"abuse": 0, "quarrel": 0}}
    change(daemon, overrides=[lenient, other])
    site.watch(Video(JUNK[0]))
    site.expect_on_screen([JUNK[0]])

    # The uploader's name comes only after the danmaku have been dealt with.
    descriptions = []
    site.answer("/x/web-interface/view", descriptions.append)
    site.page.evaluate("navigateTo", site.host(Video(*JUNK, INSULTS[1], uploader=Named(9001, "乙"))).cid)
    assert JUNK[0] not in site.loaded()
    descriptions[0].fallback()
    site.expect_on_screen([INSULTS[1]])


def test_a_level_for_one_surface_leaves_the_others_alone(site, daemon):
    site.watch(Video(INSULTS[1], comments=[Comment(INSULTS[1])]))
    site.scroll_to_comments()
    change(daemon, surfaces={"danmaku": {"abuse": 0, "quarrel": 0}})
    site.expect_on_screen([INSULTS[1]])
    expect(site.page.locator("[data-localguard=folded]")).to_have_count(1)


def test_resuming_in_one_browser_reaches_a_paused_tab_in_another(playwright, chromium, daemon, tmp_path):
    """The other is like an older Chromium, whose messages are JSON and so carry a reply as text."""
    change(daemon, enabled=False)
    with launch(playwright, [daemon.port], without_manifest_key(tmp_path, "message_serialization")) as other:
        site = Replica(other.context.new_page())
        site.watch(Video(*MIXED))
        site.expect_on_screen(MIXED)
        # The tab is in the background, and its browser has stopped the worker.
        other.context.new_page()
        other.stop_worker()
        switch = chromium.open_popup().get_by_role("switch", name="Filter danmaku")
        # Until the daemon answers, it shows what this browser last knew.
        expect(switch).not_to_be_checked()
        switch.check()
        site.expect_on_screen(HARMLESS)
