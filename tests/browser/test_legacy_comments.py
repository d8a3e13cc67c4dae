from playwright.sync_api import expect

from tests.support.browser.hosting import ORIGIN
from tests.support.browser.lines import HARMLESS, INSULTS
from tests.support.browser.widgets import Widgets

PAGE = f"""<meta charset="utf-8"><div class="reply-item">
  <div class="root-reply-container">
    <div class="user-name" data-user-id="11">甲</div><span class="reply-content">{INSULTS[1]}</span>
  </div>
  <div class="sub-reply-item">
    <div class="sub-user-name" data-user-id="12">乙</div><span class="reply-content">{HARMLESS[1]}</span>
  </div>
</div>"""


def test_a_flagged_comment_folds_and_is_listed_and_its_reply_stays(site, chromium):
    site.answer("/blackboard/", lambda route: route.fulfill(content_type="text/html", body=PAGE))
    site.page.goto(f"{ORIGIN}/blackboard/spring.html")

    Widgets(site.page).expect("fold", ["Folded: Insults Show"])
    expect(site.page.locator(".reply-content:visible")).to_have_text([HARMLESS[1]])
    (line,) = chromium.ask_tab(site.page, "popup:hidden")["lines"]
    assert (line["text"], line["sender"], line["name"]) == (INSULTS[1], "11", "甲")
