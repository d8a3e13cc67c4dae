from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS
from tests.support.browser.own_pages import (
    RUNAWAY_LINE,
    RUNAWAY_REGEX,
    add_rules,
    open_options,
    press,
    rows,
    saved_rules,
    texts,
    undo,
)
from tests.support.browser.replica import Video
from tests.support.daemon import wait_for


def type_rule(options, kind, pattern):
    options.get_by_label("Kind of rule").select_option(kind)
    options.get_by_label("What to match").fill(pattern)
    return options.locator("#new-reach")


def test_a_new_rule_shows_its_reach_first_and_then_acts_at_once(site, chromium, daemon):
    site.watch(Video(*HARMLESS))
    options = open_options(chromium, "rules", with_page=True)
    expect(options.get_by_role("button", name="Add rule")).to_be_disabled()

    reach = type_rule(options, "word", " 好听 ")
    expect(reach).to_contain_text("Hides 1 of the page’s 4 lines (25%)")
    expect(reach.locator(".examples span")).to_have_text(["这首歌真好听"])
    options.locator("#new-surfaces").get_by_label("Comments").uncheck()
    assert saved_rules(daemon) == []

    press(options, "Add rule")
    expect(texts(options, "#rule-list")).to_have_text(["好听"])
    assert saved_rules(daemon, "action", "pattern", "surfaces") == [("block", "好听", ["danmaku", "live"])]
    expect(site.on_screen()).to_have_text([text for text in HARMLESS if "好听" not in text])

    undo(options)
    expect(site.on_screen()).to_have_text(HARMLESS)


def test_a_preview_that_ran_out_of_time_says_so(site, chromium):
    site.watch(Video(*HARMLESS))
    options = open_options(chromium, "rules", with_page=True)
    options.evaluate("""() => {
        const send = chrome.runtime.sendMessage;
        chrome.runtime.sendMessage = async (message) => {
            const answer = await send(message);
            if (message.path === "/v1/rules/preview") Object.assign(answer.body, window.coverage);
            return answer;
        };
    }""")
    caveat = "Time ran out: these figures cover only the lines that were tried, and leave out 7 more."
    for word, coverage, expected in [
        ("好听", {}, ["Hides 1 of the page’s 4 lines (25%)", "这首歌真好听"]),
        ("泪目", {"untried": 7}, ["Hides 1 of the page’s 4 lines (25%)", "泪目", caveat]),
        ("没有", {"untried": 7}, ["Matches none of the page’s 4 lines", caveat]),
        ("也没有", {"untried": 4, "total": 0}, ["Time ran out before any line was tried."]),
    ]:
        options.evaluate("(coverage) => window.coverage = coverage", coverage)
        expect(type_rule(options, "word", word).locator("p")).to_have_text(expected)


def test_a_broken_or_runaway_regex_cannot_be_saved(site, chromium):
    site.watch(Video(RUNAWAY_LINE))
    options = open_options(chromium, "rules", with_page=True)
    for pattern, reason in [("(x", "not a valid JavaScript regex"), (RUNAWAY_REGEX, "runs too long")]:
        expect(type_rule(options, "regex", pattern)).to_contain_text(reason)
        expect(options.get_by_role("button", name="Add rule")).to_be_disabled()


def test_a_user_id_is_the_same_however_it_was_copied(chromium, daemon):
    options = open_options(chromium, "rules")
    expect(type_rule(options, "user", "小明")).to_contain_text("only digits")
    for typed in ["https://space.bilibili.com/33/dynamic?from=1", "UID：３３", "33"]:
        expect(type_rule(options, "user", typed)).to_contain_text("Open a bilibili video")
        press(options, "Add rule")
        expect(options.locator("#toast")).to_contain_text("added" if "/" in typed else "already have")
        assert saved_rules(daemon, "type", "pattern") == [("user", "33")]


def test_a_rule_is_changed_removed_and_put_back_by_keyboard(chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "甲"}, {"type": "word", "pattern": "<b>乙</b>"})
    options = open_options(chromium, "rules")
    expect(texts(options, "#rule-list")).to_have_text(["<b>乙</b>", "甲"])

    rows(options, "#rule-list", "乙").get_by_role("switch").focus()
    for key in ["Space", "Tab", "Space"]:
        options.keyboard.press(key)
    changed = (False, ["comment", "live"])
    wait_for(lambda: changed in saved_rules(daemon, "enabled", "surfaces"), "the change")

    for key in ["Tab", "Tab", "Tab", "Enter"]:
        options.keyboard.press(key)
    expect(texts(options, "#rule-list")).to_have_text(["甲"])
    expect(options.get_by_role("button", name="Remove", exact=True)).to_be_focused()

    expect(options.locator("#toast")).to_contain_text("Rule removed.")
    options.keyboard.press("Control+z")
    expect(texts(options, "#rule-list")).to_have_count(2)
    assert changed in saved_rules(daemon, "enabled", "surfaces")


def test_a_double_click_removes_one_rule(chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "甲"}, {"type": "word", "pattern": "乙"})
    options = open_options(chromium, "rules")
    press(rows(options, "#rule-list", "乙"), "Remove")
    expect(texts(options, "#rule-list")).to_have_text(["甲"])
    options.mouse.down(click_count=2)
    options.mouse.up(click_count=2)

    undo(options)
    assert sorted(saved_rules(daemon, "pattern")) == [("乙",), ("甲",)]


def test_the_most_rules_allowed_are_paged_searched_and_removed_in_bulk(chromium, daemon):
    add_rules(daemon, *({"type": "word", "pattern": f"Word{number:05}"} for number in range(20_000)))
    options = open_options(chromium, "rules")
    expect(options.locator("#rules-summary")).to_have_text("20,000 rules")
    expect(rows(options, "#rule-list")).to_have_count(100)
    press(options, "Show more (19,900 left)")
    expect(rows(options, "#rule-list")).to_have_count(200)

    type_rule(options, "word", "one more")
    press(options, "Add rule")
    expect(options.locator("#toast")).to_contain_text("the limits are 20,000 rules")

    options.get_by_label("Search rules").fill("ｗord1234")
    press(options, "Remove these 10")
    expect(options.locator("#rule-list").get_by_text("Nothing found.")).to_be_visible()
    assert len(saved_rules(daemon)) == 19_990
