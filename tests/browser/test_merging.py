"""Copies become one line with a count, which follows every switch."""

import pytest

from tests.support.browser.content import Line, Named, Video
from tests.support.browser.own_pages import add_rules
from tests.support.daemon import wait_for

CHANT, KIND, INSULT = "前方高能", "这首歌真好听", "up主是傻逼"
VIEWER = Named(2024, "我")
FLYING, ROWS = ".bili-danmaku-x-show", ".chat-item"
WIDTHS = f"""[...document.querySelectorAll('{FLYING}')].map((node) => {{
    const words = document.createRange();
    words.setStart(node.firstChild, 0);
    words.setEnd(node.firstChild, 1);
    return words.getBoundingClientRect().width;
}})"""


def levels(daemon, **changes):
    daemon.call("PATCH", "/v1/settings", {"levels": changes})


def say(room, text, *uids, how="say"):
    room.evaluate(f"([text, uids]) => uids.forEach((uid) => room.{how}({{ text, uid }}))", [text, uids])


@pytest.mark.parametrize("is_cut", [False, True], ids=["withheld", "cut"])
def test_a_videos_counts_are_exact_after_every_switch(site, chromium, daemon, is_cut):
    if is_cut:
        site.set_engine("absent")
    site.log_in(VIEWER)
    forged = "<b>泪目</b> ×99"
    chant = [Line(CHANT, sender=f"a{number}") for number in range(12)]
    site.watch(Video(*chant, Line(CHANT, sender=VIEWER.hash), forged, INSULT, INSULT))
    site.expect_counted(FLYING, [f"{CHANT} ×12", CHANT, forged])
    grown, usual, _ = site.page.evaluate(WIDTHS)
    assert usual < grown < 1.3 * usual
    report = chromium.ask_tab(site.page, "popup:report")
    assert (report["count"], report["hidden"], report["merged"]) == (2, {"abuse": 2}, 11)
    listed = chromium.ask_tab(site.page, "popup:hidden")
    assert [[line["text"] for line in listed[key]] for key in ("lines", "merged")] == [
        [INSULT] * 2,
        [CHANT] * 11,
    ]
    assert len(chromium.ask_tab(site.page, "popup:lines")["hiddenIds"]) == 13
    wait_for(lambda: chromium.badge(site.page) == "2", "the badge")

    def expect_in_any_order(lines):
        site.expect_counted(FLYING, lines, in_order=False)

    add_rules(daemon, {"type": "sender", "pattern": "a0"}, {"type": "sender", "pattern": "a5"})
    expect_in_any_order([f"{CHANT} ×10", CHANT, forged])
    levels(daemon, repeat=0)
    expect_in_any_order([*[CHANT] * 11, forged])
    levels(daemon, repeat=1)
    expect_in_any_order([*[CHANT] * 3, f"{CHANT} ×8", forged])
    levels(daemon, repeat=2, abuse=0, quarrel=0)
    expect_in_any_order([f"{CHANT} ×10", CHANT, forged, f"{INSULT} ×2"])
    assert (site.page.evaluate("player.loads") > 1) == is_cut


def test_density_acts_both_ways_and_a_chant_outlives_the_players_own_filter(site, daemon):
    lines = [Line(f"第{number}段真好听", time=100) for number in range(20)]
    site.watch(Video(*lines, *[Line(CHANT, time=200)] * 3))
    site.page.evaluate("player.seek(100)")
    for level, shown in [(3, 15), (0, 20)]:
        levels(daemon, density=level)
        wait_for(lambda shown=shown: site.on_screen().count() == shown, f"{shown} lines")

    site.page.evaluate("player.blocks = (line) => line === player.lines[20]; player.seek(200)")
    site.expect_counted(FLYING, [f"{CHANT} ×3"])


def test_beside_pakku_its_counts_are_added_up_and_shown_once(site):
    site.add_script("merger.js")
    site.watch(Video(*[CHANT] * 3, *[f"{CHANT}！"] * 2, KIND, KIND))
    site.expect_counted(FLYING, [f"{CHANT} ×5", f"₍₂₎{KIND}"])


def test_a_rooms_count_rises_in_place_and_follows_every_switch(site, chromium, daemon):
    site.log_in(VIEWER)
    room = site.enter()
    site.page.add_style_tag(content=f"{FLYING} {{ animation: none !important }}")

    def expect_both(lines):
        site.expect_counted(ROWS, lines)
        site.expect_counted(FLYING, lines)

    say(room, CHANT, 1, 2)
    say(room, KIND, 3)
    expect_both([f"{CHANT} ×2", KIND])
    say(room, CHANT, 4, 5, VIEWER.id)
    say(room, CHANT, 6, how="fly")
    say(room, CHANT, 6, how="list")
    expect_both([f"{CHANT} ×5", KIND, CHANT])
    report = chromium.ask_tab(site.page, "popup:report")
    assert (report["count"], report["merged"], report["total"]) == (0, 4, 7)

    add_rules(daemon, {"type": "user", "pattern": "1"})
    expect_both([f"{CHANT} ×4", KIND, CHANT])
    levels(daemon, repeat=0)
    expect_both([CHANT, KIND, *[CHANT] * 4])
    levels(daemon, repeat=2)
    expect_both([f"{CHANT} ×4", KIND, CHANT])


def test_a_chant_outlives_its_first_row_and_no_super_chat_is_merged(site):
    room = site.enter()
    say(room, CHANT, *range(1, 61), how="list")
    site.expect_counted(ROWS, [f"{CHANT} ×60"])
    say(room, CHANT, *range(61, 121), how="list")
    site.expect_counted(ROWS, [f"{CHANT} ×120"])

    say(room, CHANT, 201, 202, how="superChat")
    say(room, CHANT, 203, how="list")
    site.expect_counted(".chat-item:not(.superChat-card-detail)", [f"{CHANT} ×121"])
    site.expect_counted(".superChat-card-detail .text", [CHANT, CHANT])
