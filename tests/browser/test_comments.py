import json

import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Named, Post, Video
from tests.support.browser.replica import ORIGIN
from tests.support.browser.widgets import Widgets
from tests.support.daemon import wait_for

INSULT, OTHER_INSULT = "up主是傻逼", "前面的是不是脑残"
KIND, REPLY = "这首歌真好听", "我也很喜欢这一段"
THREADS = [Comment(KIND, replies=[Comment(OTHER_INSULT)]), Comment(INSULT, replies=[Comment(REPLY)])]
FOLDED = "Folded: Insults Show"


def read(site, *comments):
    site.watch(Video(comments=comments))
    site.scroll_to_comments()
    return Widgets(site.page)


@pytest.mark.parametrize("page", ["video", "bangumi", "opus", "feed", "space"])
def test_flagged_comments_and_sub_replies_fold_and_harmless_replies_stay(site, page):
    video, post = site.host(Video(comments=THREADS)), site.host(Post(THREADS))
    site.page.goto(
        {
            "video": f"{ORIGIN}/video/av{video.cid}",
            "bangumi": f"{ORIGIN}/bangumi/play/ep{video.cid}",
            "opus": f"{ORIGIN}/opus/{post.id}",
            "feed": "https://t.bilibili.com/",
            "space": "https://space.bilibili.com/4100/dynamic",
        }[page]
    )
    if page in ("feed", "space"):
        site.page.get_by_role("button", name="查看评论").click()
    site.scroll_to_comments()

    Widgets(site.page).expect("fold", [FOLDED, FOLDED])
    expect(site.comments()).to_have_text([KIND, REPLY])


def test_a_fold_opens_by_click_and_by_keyboard_and_outlasts_a_redraw(site):
    widgets = read(site, Comment(INSULT), Comment(KIND))
    widgets.expect("fold", [FOLDED])
    for part in ("bili-comment-renderer", "bili-rich-text", "bili-comment-thread-renderer"):
        site.page.locator(part).first.evaluate("(element) => element.draw()")
        widgets.expect("fold", [FOLDED])
        expect(site.comments()).to_have_text([KIND])

    widgets.click("fold")
    expect(site.comments()).to_have_text([INSULT, KIND])
    site.page.locator("bili-comment-thread-renderer").first.evaluate("(thread) => thread.draw()")
    widgets.expect("fold", ["Flagged: Insults Fold This was fine"])

    site.page.get_by_role("button", name="最新").focus()
    for key in ("Tab", "Enter"):
        site.page.keyboard.press(key)
    expect(site.comments()).to_have_text([KIND])
    site.page.keyboard.press("Space")
    expect(site.comments()).to_have_text([INSULT, KIND])


def test_verdicts_follow_the_words_through_lazy_loading_and_sorting(site):
    kind = [f"第{number}段真好听" for number in "一二三四五六七八九十"]
    widgets = read(site, Comment(INSULT), *map(Comment, kind), Comment(OTHER_INSULT), Comment(KIND))
    expect(site.comments()).to_have_text(kind[:9])

    site.page.keyboard.press("End")
    widgets.expect("fold", [FOLDED, FOLDED])
    expect(site.comments()).to_have_text([*kind, KIND])

    site.page.get_by_role("button", name="最新").click()
    expect(site.comments()).to_have_text([KIND, *kind[:1:-1]])
    widgets.expect("fold", [FOLDED])
    site.page.get_by_role("button", name="最热").click()
    expect(site.comments()).to_have_text(kind[:9])
    widgets.expect("fold", [FOLDED])


def test_paging_reuses_elements_and_credits_each_line_to_its_author(site, chromium):
    first, second = Named(11, "甲"), Named(12, "乙")
    replies = [Comment(INSULT, first), *(Comment(f"{REPLY}{mark}") for mark in "啊呀哦呢")]
    widgets = read(site, Comment(KIND, replies=[*replies, Comment(OTHER_INSULT, second)]))
    site.page.get_by_role("button", name="点击查看").click()
    expect(site.comments()).to_have_text([KIND, f"{REPLY}啊", f"{REPLY}呀"])
    widgets.click("fold")

    site.page.get_by_role("button", name="第 2 页").click()
    expect(site.comments()).to_have_text([KIND, f"{REPLY}哦", f"{REPLY}呢"])
    widgets.expect("fold", [FOLDED])
    lines = chromium.ask_tab(site.page, "popup:hidden")["lines"]
    assert sorted((line["sender"], line["name"], line["text"]) for line in lines) == [
        ("11", "甲", INSULT),
        ("12", "乙", OTHER_INSULT),
    ]


def test_emotes_count_as_their_names(site, daemon):
    daemon.call("POST", "/v1/rules", {"rules": [{"type": "word", "pattern": "[吃瓜]"}]})
    widgets = read(site, Comment("[吃瓜]"), Comment(f"{KIND}[吃瓜]"), Comment(f"{KIND}[笑]"))
    expect(site.page.locator("[data-localguard=folded]")).to_have_count(2)
    expect(site.comments()).to_have_text([KIND])
    assert not any("吃瓜" in text for text in widgets.texts("fold"))


def test_removal_leaves_nothing_but_a_way_to_the_replies(site, daemon):
    widgets = read(site, *THREADS, Comment("nmsl"))
    widgets.expect("fold", [FOLDED] * 3)

    daemon.call("PATCH", "/v1/settings", {"comments": "remove"})
    widgets.expect("fold", ["Replies to a removed comment"])
    expect(site.comments()).to_have_text([KIND, REPLY])
    expect(site.page.locator("bili-comment-thread-renderer:visible")).to_have_count(2)

    daemon.call("PATCH", "/v1/settings", {"enabled": False})
    expect(site.comments()).to_have_text([KIND, OTHER_INSULT, INSULT, REPLY, "nmsl"])
    widgets.expect("fold", [])


def test_comments_are_shown_while_the_daemon_is_frozen_and_fold_afterwards(site, daemon):
    site.watch(Video(comments=THREADS))
    with daemon.frozen():
        site.scroll_to_comments()
        expect(site.comments()).to_have_text([KIND, OTHER_INSULT, INSULT, REPLY])
    expect(site.comments()).to_have_text([KIND, REPLY])


def test_a_comment_is_sent_with_its_title_parent_author_and_pin(site, go_between):
    first, second, third = Named(11, "甲"), Named(12, "乙"), Named(13, "丙")
    answer = "回复 @乙 :我也是"
    replies = [Comment(REPLY, second, level=2), Comment(answer, third, level=0)]
    video = site.watch(Video(comments=[Comment(KIND, first, replies, level=6, is_pinned=True)]))
    site.scroll_to_comments()
    expected = {
        KIND: {"sender": "11", "author": {"name": "甲", "level": 6}, "pinned": True},
        REPLY: {"sender": "12", "author": {"name": "乙", "level": 2}, "parent": KIND},
        answer: {"sender": "13", "author": {"name": "丙", "level": 0}, "parent": REPLY},
    }

    def latest():
        site.page.wait_for_timeout(0)
        items = [item for body in go_between.bodies["/v1/check"] for item in json.loads(body)["items"]]
        return {item.pop("text"): item for item in items if item.pop("kind") == "comment"}

    wait_for(lambda: latest() == expected, f"the items {expected}")
    assert {json.loads(body)["context"]["title"] for body in go_between.bodies["/v1/check"]} == {video.title}


def test_a_link_is_judged_by_its_url_which_the_site_does_not_draw(site, daemon):
    daemon.call("POST", "/v1/rules", {"rules": [{"type": "word", "pattern": "spoilers.example"}]})
    urls = ["https://b23.tv/mall-a1b2", "https://spoilers.example/end", "https://www.bilibili.com/video/av2"]
    widgets = read(site, *(Comment(f"{KIND}{url}", links={url: "山顶日出"}) for url in urls))
    expect(site.page.locator("[data-localguard=folded]")).to_have_count(2)
    widgets.expect("fold", ["Folded: Ads Show", "Folded: My rules Show"])
    expect(site.comments()).to_have_text([f"{KIND}山顶日出"])
