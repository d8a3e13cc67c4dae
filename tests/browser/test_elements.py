import pytest
from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import ORIGIN, Line, Video


def test_pushed_lines_are_hidden(site):
    site.watch(Video("泪目"))
    for text in ["nmsl", "哈哈哈哈", "不爱看就滚"]:
        site.push(text)
    site.expect_on_screen(["泪目", "哈哈哈哈"])


def test_icons_and_badges_are_not_part_of_the_text(site):
    site.watch(Video())
    site.push("前排", liked=True)
    site.push("泪目", liked=True)
    site.expect_on_screen(["99泪目UP主觉得很赞"])


def test_a_recycled_node_follows_its_text(site):
    site.watch(Video())
    for text, shown in [
        ("nmsl", []),
        ("泪目", ["泪目"]),
        ("up主是傻逼", []),
        ("泪目", ["泪目"]),
        ("nmsl", []),
    ]:
        site.page.evaluate("player.clear()")
        site.push(text)
        site.expect_on_screen(shown)
    expect(site.page.locator(".bili-danmaku-x-dm")).to_have_count(1)


def test_a_new_line_is_held_before_it_is_painted_but_not_for_long(site, daemon):
    site.watch(Video("泪目"))
    site.expect_on_screen(["泪目"])
    script = """async () => {
        const node = player.show({ text: 'nmsl' });
        await null;
        return getComputedStyle(node).visibility;
    }"""
    with daemon.frozen():
        assert site.page.evaluate(script) == "hidden"
        expect(site.on_screen()).to_have_text(["泪目", "nmsl"])
    expect(site.on_screen()).to_have_text(["泪目"])


def test_filtering_goes_on_across_navigation(site):
    site.watch(Video("泪目", "nmsl"))
    following = site.host(Video(*MIXED, Line("前排", time=400), Line("哈哈哈哈", time=400)))

    site.page.evaluate("navigateTo", following.cid)
    assert site.loaded() == HARMLESS
    site.page.evaluate("player.seek(401)")
    assert site.loaded() == [*HARMLESS, "哈哈哈哈"]
    site.push("不爱看就滚")
    site.expect_on_screen(["哈哈哈哈"])


def test_an_embedded_player_is_filtered_and_counted(site, chromium):
    frame = f'<iframe src="/video/av{site.host(Video(*MIXED)).cid}" width="980" height="560"></iframe>'
    site.answer("/festival/", lambda route: route.fulfill(content_type="text/html", body=frame))
    site.page.goto(f"{ORIGIN}/festival/spring")

    expect(site.page.frame_locator("iframe").locator(".bili-danmaku-x-show")).to_have_text(HARMLESS)
    expect(chromium.open_popup(over=site.page).locator("#hidden-count")).to_have_text("6")


def test_a_flood_does_not_condemn_its_text(site):
    site.watch(Video(*(Line("泪目", time=second, sender="ab12") for second in range(8))))
    assert 0 < len(site.loaded()) < 8
    site.page.evaluate("player.clear()")
    site.push("泪目")
    site.expect_on_screen(["泪目"])


@pytest.mark.usefixtures("unmerged")
def test_what_a_crowd_was_pardoned_for_stays_visible(site, daemon):
    items = [{"text": text} for text in ("合影", "合影留念", "前来合影", "测试弹幕")]
    hidden_alone = [
        verdict["text"]
        for verdict in daemon.call("POST", "/v1/check", {"items": items})["verdicts"]
        if verdict["hide"] and {finding["source"] for finding in verdict["findings"]} == {"spam"}
    ]
    assert hidden_alone, "the test needs a line that the model calls junk when no crowd sends it"
    ritual = hidden_alone[0]

    site.watch(Video(*(Line(ritual, time=number / 20) for number in range(60))))
    assert site.loaded() == [ritual] * 60
    site.push(ritual)
    site.expect_on_screen([ritual, ritual])


def test_the_view_reply_that_the_player_asks_for_first_is_left_alone(site, go_between):
    video = site.watch(Video(*MIXED))
    site.expect_on_screen(HARMLESS)
    assert "/dm/web/view?" in site.requests[0].url
    assert video.view() not in go_between.bodies["/v1/segment"]
