import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Line, Named, Video

VIEWER = Named(2024, "我")
INSULT, OTHER_INSULT = "up主是傻逼", "前面的是不是脑残"


@pytest.fixture(autouse=True)
def logged_in(site):
    site.log_in(VIEWER)


def test_own_danmaku_and_comments_stay_while_the_same_words_of_others_go(site, chromium):
    replies = [Comment(OTHER_INSULT, VIEWER), Comment(OTHER_INSULT)]
    comments = [Comment(INSULT, VIEWER, replies), Comment(INSULT)]
    site.watch(Video(Line(INSULT, sender=VIEWER.hash), INSULT, comments=comments))
    assert site.loaded() == [INSULT]

    site.page.get_by_placeholder("发一条弹幕").fill("nmsl")
    site.page.keyboard.press("Enter")
    site.page.get_by_placeholder("发一条弹幕").fill("不爱看就滚")
    site.page.get_by_role("button", name="发送").click()
    expect(site.push("前排")).to_have_attribute("data-localguard", "hidden")
    site.expect_on_screen([INSULT, "nmsl", "不爱看就滚"])

    site.scroll_to_comments()
    expect(site.page.locator("[data-localguard=folded]")).to_have_count(2)
    expect(site.comments()).to_have_text([INSULT, OTHER_INSULT])
    assert chromium.ask_tab(site.page, "popup:report")["hiddenOn"] == {"danmaku": 2, "comment": 2}


@pytest.mark.parametrize("box", ["textarea", "input"], ids=["beside the list", "fullscreen"])
def test_own_live_lines_stay_whether_typed_here_or_elsewhere(site, box):
    room = site.enter()
    if box == "input":
        room.locator("#live-player").dblclick()
    room.locator(f"{box}.chat-input").fill(INSULT)
    site.page.keyboard.press("Enter")
    # A stranger says the same before the server has confirmed it.
    room.evaluate("(text) => { room.say({ text }); room.confirm() }", INSULT)
    messages = [{"text": OTHER_INSULT, "uid": VIEWER.id}, {"text": OTHER_INSULT}]
    room.evaluate("(all) => [room.list, room.fly].forEach((show) => all.forEach(show))", messages)
    room.evaluate("(text) => void room.fly({ text })", INSULT)

    expect(room.locator("[data-localguard]")).to_have_count(5)
    is_hidden = "(nodes) => nodes.map((node) => node.hasAttribute('data-localguard'))"
    assert room.locator(".bili-danmaku-x-dm").evaluate_all(is_hidden) == [False, True, False, True, True]
    expect(room.locator(".danmaku-item-right:visible")).to_have_text([INSULT, OTHER_INSULT])
    expect(room.locator(".bili-danmaku-x-dm:visible")).to_have_text([INSULT, OTHER_INSULT])
