from playwright.sync_api import expect

from tests.support.browser.hosting import ORIGIN
from tests.support.browser.widgets import Widgets


def test_flagged_comments_of_both_older_markups_go_and_harmless_replies_stay(site, chromium, daemon):
    site.page.goto(f"{ORIGIN}/blackboard/spring.html")
    widgets, readable = Widgets(site.page), site.page.locator(":is(.reply-content, .text, .text-con):visible")
    widgets.expect("fold", ["Folded: Insults Show", "Folded: Insults Show", "Folded: Ads Show"])
    expect(readable).to_have_text(["这首歌真好听", "我也很喜欢这一段"])
    items = chromium.ask_tab(site.page, "popup:lines")["items"]
    author = [{key: value for key, value in item["author"].items() if value} for item in items]
    described = [
        (it["sender"], by, it.get("parent"), it["hidden"]) for it, by in zip(items, author, strict=True)
    ]
    assert sorted(described) == [
        ("11", {"name": "甲"}, None, True),
        ("12", {"name": "乙"}, "up主是傻逼", False),
        ("13", {"name": "丙", "level": 2}, None, True),
        ("14", {"name": "丁", "level": 6}, "前面的是不是脑残", False),
        ("15", {"name": "戊"}, "前面的是不是脑残", True),
    ]

    daemon.call("PATCH", "/v1/settings", {"comments": "remove"})
    widgets.expect("fold", [])
    expect(readable).to_have_text(["这首歌真好听", "我也很喜欢这一段"])
