import json

from playwright.sync_api import expect

from tests.support.browser.content import Comment, Named
from tests.support.browser.lines import HARMLESS, INSULTS, JUNK, MIXED
from tests.support.browser.own_pages import (
    add_rules,
    go_to,
    open_options,
    press,
    rows,
    saved_rules,
    texts,
    undo,
)
from tests.support.browser.replica import Line, Video

HIDDEN, VISIBLE = "#hidden-lines", "#visible-lines"
TROLL = Named(33, "杠上开花")
EXPLAINED = [
    ("abuse", "offense", "Harsh"),
    ("density", "density", "The screen was full"),
    ("rule", "author_level", "The account is below the level"),
    ("junk", "bot", "A call to a summary bot"),
    ("junk", "bot_account", "Sent by a summary bot"),
    ("ad", "link", "It links to goods"),
]


def test_the_popup_opens_the_list_for_its_own_tab(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "<i>香菜"})
    comments = [Comment("up主是傻逼", TROLL), Comment("拍得真好看")]
    site.watch(Video(Line("😀😀我不吃<i>香菜啊", time=75), Line("泪目", time=3), comments=comments))
    site.scroll_to_comments()
    popup = chromium.open_popup(over=site.page)
    with chromium.context.expect_page() as opened:
        press(popup, "See list")
    options = opened.value

    expect(texts(options, HIDDEN)).to_have_text(["😀😀我不吃<i>香菜啊", "up主是傻逼"])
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


def test_findings_are_put_in_plain_words_and_merged_copies_are_apart(site, chromium):
    site.watch(Video("泪目"))
    finding = {"category": "acrostic", "level": 0, "source": "acrostic", "message": "𠮷蛋"}
    finding["spans"] = [[0, 1], [5, 6]]
    line = {"text": "𠮷日良辰，蛋糕香甜", "kind": "comment", "findings": [finding], "reason": finding}
    # The tab's answer is given here, so that the test does not hang on what a model reads in a poem.
    lines = [{**line, "truncated": True}]
    for category, source, _ in EXPLAINED:
        finding = {"category": category, "level": 1, "source": source, "spans": []}
        lines.append({"text": source, "kind": "comment", "findings": [finding], "reason": finding})
        lines[-1]["severity"] = 0.37
    merged = [{"text": text, "kind": "live"} for text in ["合影", "好耶", "好耶"]]
    answer = json.dumps({"lines": lines, "omitted": 7, "merged": merged, "mergedOmitted": 0})
    options = chromium.context.new_page()
    options.add_init_script(
        f"""const send = chrome.tabs.sendMessage;
        chrome.tabs.sendMessage = async (tab, message, frame = {{}}) =>
            message.type === "popup:hidden" ? {answer} : send(tab, message, frame);"""
    )
    options.goto(chromium.url("ui/options/options.html#hidden"))

    expect(rows(options, HIDDEN).locator("mark")).to_have_text(["𠮷", "蛋"])
    expect(rows(options, HIDDEN).first).to_contain_text("Hidden message: 𠮷蛋")
    expect(rows(options, HIDDEN)).to_contain_text(["only its beginning", *(words for *_, words in EXPLAINED)])
    expect(options.locator("#hidden-summary")).to_have_text("7 lines hidden · 7 more not listed")
    go_to(options, "merged")
    expect(texts(options, "#merged-lines")).to_have_text(["好耶", "合影"])
    expect(options.locator("#merged-summary")).to_have_text("3 copies merged")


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

    go_to(options, "corrections")
    expect(texts(options, "#correction-list")).to_have_text([JUNK[1], INSULTS[2]])
    press(rows(options, "#correction-list", INSULTS[2]), "Remove")
    expect(site.comments()).to_have_count(0)


def test_a_visible_line_is_found_and_hidden_with_its_variants(site, chromium, daemon):
    daemon.call("PATCH", "/v1/settings", {"levels": {"repeat": 0}})
    site.watch(Video(*MIXED, "这首歌真好听啊！", "泪目"))
    options = open_options(chromium, "visible", with_page=True)
    expect(texts(options, VISIBLE)).to_have_text([*HARMLESS, "这首歌真好听啊！"])
    expect(rows(options, VISIBLE, "泪目")).to_contain_text("2 times")

    options.locator("#visible-search").fill("好听")
    press(rows(options, VISIBLE).first, "Hide lines like this")
    expect(site.on_screen().filter(has_text="好听")).to_have_count(0)
    expect(rows(options, VISIBLE)).to_have_count(0)

    undo(options, "Hide lines like “这首歌真好听”")
    expect(site.on_screen().filter(has_text="好听")).to_have_count(2)
    expect(rows(options, VISIBLE)).to_have_count(2)


def test_a_line_that_stays_says_why_and_the_fix_hides_it(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "泪", "action": "allow"})
    daemon.call("PATCH", "/v1/settings", {"levels": {"rule": 0}})
    site.watch(Video("泪目", "前方高能"))
    options = open_options(chromium, "visible", with_page=True)
    press(rows(options, VISIBLE, "泪目"), "Hide lines like this")
    expect(options.locator("#toast p")).to_have_text(
        "The rule is saved, but does not act on this line. "
        "“My rules” is switched off. Your allow rule “泪” keeps it visible."
    )
    expect(texts(options, VISIBLE)).to_have_text(["泪目", "前方高能"])

    press(options, "Change all of these")
    expect(options.locator("#toast")).to_contain_text("now hidden")
    expect(texts(options, VISIBLE)).to_have_text(["前方高能"])
    site.expect_on_screen(["前方高能"])
    undo(options, "Change all of these")
    expect(texts(options, VISIBLE)).to_have_text(["泪目", "前方高能"])
    assert daemon.settings()["levels"]["rule"] == 0
    assert saved_rules(daemon, "enabled") == [(True,), (True,)]


def test_a_busy_room_is_listed_newest_first_and_a_sender_blocked_and_unblocked(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "香菜"})
    room = site.enter()
    # The list of hidden lines holds a thousand. Rows are said as fast as they are judged.
    room.evaluate("""async () => {
        for (let batch = 0; batch < 11; batch++) {
            const rows = Array.from({ length: 95 }, () => room.list({ text: "香菜" }));
            while (rows.some((row) => row.checkVisibility())) await new Promise(requestAnimationFrame);
        }
        room.list({ text: "晚上好" });
        room.list({ text: "画得真好看", uid: 33, name: "杠上开花" });
    }""")
    options = open_options(chromium, "visible", with_page=True)
    expect(texts(options, VISIBLE)).to_have_text(["画得真好看", "晚上好"])

    press(rows(options, VISIBLE, TROLL.name), "Block this person")
    expect(texts(options, VISIBLE)).to_have_text(["晚上好"])
    go_to(options, "rules")
    expect(rows(options, "#rule-list", TROLL.name)).to_contain_text("Said: “画得真好看”")

    go_to(options, "hidden")
    expect(texts(options, HIDDEN)).to_have_text(["画得真好看", "香菜"])
    rows(options, HIDDEN).first.hover()
    room.evaluate("void room.list({ text: '又是香菜' })")
    expect(options.locator("#hidden-summary")).to_contain_text("1 new")
    expect(texts(options, HIDDEN)).to_have_text(["画得真好看", "香菜"])
    press(options, "Unblock")
    options.mouse.move(0, 0)
    expect(texts(options, HIDDEN)).to_have_text(["又是香菜", "香菜"])
    assert saved_rules(daemon, "pattern") == [("香菜",)]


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
    assert saved_rules(daemon, "type", "pattern", "person") == [("user", "33", TROLL.name)]

    stored = options.evaluate(
        "async () => [...Object.keys(await chrome.storage.local.get()), ...Object.keys(localStorage)]"
    )
    assert [
        key for key in stored if not key.startswith(("port", "pairing:", "profile", "paused", "level:"))
    ] == []
    assert options.title() == "LocalGuard", "a title goes into the browser's history"
