import json

from playwright.sync_api import expect

from tests.support.browser.content import Comment, Named
from tests.support.browser.lines import HARMLESS, INSULTS, JUNK, MIXED
from tests.support.browser.own_pages import add_rules, open_options, press, rows, saved_rules, texts, undo
from tests.support.browser.replica import Line, Video

HIDDEN, VISIBLE = "#hidden-lines", "#visible-lines"
TROLL = Named(33, "杠上开花")


def go_to(options, view):
    options.get_by_role("link", name=view).click()


def test_the_popup_opens_the_list_for_its_own_tab(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "<i>香菜"})
    comments = [Comment("up主是傻逼", TROLL), Comment("拍得真好看")]
    site.watch(Video(Line("😀😀放<i>香菜了", time=75), Line("泪目", time=3), comments=comments))
    site.scroll_to_comments()
    popup = chromium.open_popup(over=site.page)
    with chromium.context.expect_page() as opened:
        press(popup, "See list")
    options = opened.value

    expect(texts(options, HIDDEN)).to_have_text(["😀😀放<i>香菜了", "up主是傻逼"])
    danmaku, comment = rows(options, HIDDEN).all()
    expect(danmaku.locator("mark")).to_have_text("<i>香菜")
    expect(danmaku.locator(".facts span")).to_have_text(["My rules", "Danmaku", "Word: <i>香菜"])
    expect(comment.locator(".facts span")).to_contain_text(["Insults", "Comments", TROLL.name])

    options.get_by_label("Where").first.select_option("comment")
    expect(texts(options, HIDDEN)).to_have_text(["up主是傻逼"])
    options.get_by_label("Where").first.select_option("")
    options.get_by_label("Category").select_option("rule")
    expect(options.locator("#hidden-summary")).to_have_text("1 of 2 hidden lines")
    press(options, "Watch from 1:15")
    site.page.wait_for_function("player.getCurrentTime() >= 75", polling=20)


def test_a_hidden_message_is_shown_with_its_characters_and_the_severity(site, chromium):
    site.watch(Video("泪目"))
    finding = {"category": "acrostic", "level": 0, "source": "acrostic", "message": "𠮷蛋"}
    finding["spans"] = [[0, 1], [5, 6]]
    line = {"text": "𠮷日良辰，蛋糕香甜", "kind": "comment", "findings": [finding], "reason": finding}
    # The tab's answer is given here, so that the test does not hang on what a model reads in a poem.
    answer = json.dumps({"lines": [{**line, "severity": 0.4213, "cut": False}], "omitted": 7})
    options = chromium.context.new_page()
    options.add_init_script(
        f"""const send = chrome.tabs.sendMessage;
        chrome.tabs.sendMessage = async (tab, message, frame = {{}}) =>
            message.type === "popup:hidden" ? {answer} : send(tab, message, frame);"""
    )
    options.goto(chromium.url("ui/options/options.html#hidden"))

    expect(rows(options, HIDDEN).locator("mark")).to_have_text(["𠮷", "蛋"])
    expect(rows(options, HIDDEN)).to_contain_text("Hidden message: 𠮷蛋")
    expect(rows(options, HIDDEN)).to_contain_text("Severity 0.42")
    expect(options.locator("#hidden-summary")).to_contain_text("7 more not listed")


def test_thousands_of_lines_are_paged_and_narrowed_by_the_timeline(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "香菜"})
    site.watch(Video(*(Line(f"香菜{number}", time=number / 10) for number in range(3000))))
    options = open_options(chromium, "hidden", with_page=True)
    expect(options.locator("#hidden-summary")).to_have_text("3,000 lines hidden")
    expect(rows(options, HIDDEN)).to_have_count(100)
    expect(options.locator("#length")).to_have_text("10:00")

    options.get_by_role("button", name="0:00–0:10: 100 hidden").focus()
    for key in ["End", "ArrowLeft", "Enter"]:
        options.keyboard.press(key)
    expect(texts(options, HIDDEN).first).to_have_text("香菜2800")
    options.locator("#hidden-search").fill("99")
    expect(texts(options, HIDDEN)).to_have_text(["香菜2899"])
    press(options, "Show the whole video")
    expect(texts(options, HIDDEN).first).to_have_text("香菜99")


def test_this_was_fine_acts_at_once_and_is_listed_and_undone(site, chromium):
    site.watch(Video(JUNK[1], "泪目", comments=[Comment(INSULTS[2])]))
    site.scroll_to_comments()
    options = open_options(chromium, "hidden", with_page=True)

    press(rows(options, HIDDEN, INSULTS[2]), "This was fine")
    expect(site.comments()).to_have_text([INSULTS[2]])
    expect(texts(options, HIDDEN)).to_have_text([JUNK[1]])

    press(rows(options, HIDDEN), "This was fine")
    site.expect_on_screen([JUNK[1], "泪目"])

    go_to(options, "Corrections")
    expect(texts(options, "#correction-list")).to_have_text([JUNK[1], INSULTS[2]])
    press(rows(options, "#correction-list", INSULTS[2]), "Undo")
    expect(site.comments()).to_have_count(0)


def test_a_visible_line_is_found_and_hidden_with_its_variants(site, chromium):
    site.watch(Video(*MIXED, "这首歌真好听啊！", "泪目"))
    options = open_options(chromium, "visible", with_page=True)
    expect(texts(options, VISIBLE)).to_have_text([*HARMLESS, "这首歌真好听啊！"])
    expect(rows(options, VISIBLE, "泪目")).to_contain_text("2 times")

    options.locator("#visible-search").fill("好听")
    press(rows(options, VISIBLE).first, "Hide lines like this")
    expect(site.on_screen().filter(has_text="好听")).to_have_count(0)
    expect(rows(options, VISIBLE)).to_have_count(0)

    undo(options)
    expect(site.on_screen().filter(has_text="好听")).to_have_count(2)
    expect(rows(options, VISIBLE)).to_have_count(2)


def test_a_sender_of_two_hidden_lines_is_offered_and_blocked_only_on_a_click(site, chromium, daemon):
    lines = [Line(INSULTS[0], sender=TROLL.hash), Line(INSULTS[2], sender="ab12")]
    lines += [Line(text, sender="0") for text in JUNK]
    site.watch(Video(*lines, comments=[Comment(INSULTS[1], TROLL), Comment("拍得真好看", TROLL)]))
    site.scroll_to_comments()
    options = open_options(chromium, "hidden", with_page=True)

    options.get_by_text("1 sender has two or more hidden lines").click()
    expect(texts(options, "#senders")).to_have_text([TROLL.name])
    assert saved_rules(daemon) == []
    expect(site.comments()).to_have_text(["拍得真好看"])

    press(options, "Block this person")
    expect(site.comments()).to_have_count(0)
    expect(options.locator("#senders")).to_be_hidden()
    assert saved_rules(daemon, "type", "pattern", "note") == [("user", "33", TROLL.name)]

    stored = options.evaluate(
        "async () => [...Object.keys(await chrome.storage.local.get()), ...Object.keys(localStorage)]"
    )
    assert [
        key for key in stored if not key.startswith(("port", "pairing:", "profile", "paused", "level:"))
    ] == []
    assert options.title() == "LocalGuard", "a title goes into the browser's history"
