from playwright.sync_api import expect

from tests.support.browser.content import Comment, Named
from tests.support.browser.lines import HARMLESS
from tests.support.browser.own_pages import (
    RUNAWAY_LINE,
    RUNAWAY_REGEX,
    add_rules,
    go_to,
    intercept,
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


def test_a_preview_respects_allow_rules_and_the_switch(site, chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "真好听", "action": "allow"})
    site.watch(Video(*HARMLESS, "前奏好听", comments=[Comment("拍得真好看", Named(33, "代刷小号"))]))
    site.scroll_to_comments()
    expect(site.comments()).to_have_count(1)
    options = open_options(chromium, "rules", with_page=True)
    reach = type_rule(options, "word", "好听")
    expect(reach).to_contain_text("Hides 1 of the page’s 6 lines")
    expect(reach).to_contain_text("1 line that it matches stays: an allow rule keeps it")

    daemon.call("PATCH", "/v1/settings", {"levels": {"rule": 0}})
    expect(reach).to_contain_text("It matches 1 line that stays for now. “My rules” is switched off.")
    expect(reach).not_to_contain_text("Hides")
    press(options, "Switch on “My rules”")
    expect(reach).to_contain_text("Hides 1 of")
    expect(options.locator("#obstacles")).to_be_hidden()

    # Enter counts although no preview of this rule has come back.
    intercept(
        options, "/v1/rules/preview", "(ask) => (window.held ??= Promise.withResolvers()).promise.then(ask)"
    )
    type_rule(options, "name", "代刷")
    options.keyboard.press("Enter")
    expect(site.comments()).to_have_count(0)
    options.wait_for_function("() => window.held && (held.resolve(), true)")
    expect(rows(options, "#rule-list", "Name contains")).to_contain_text("Hides 1 of the page’s 6 lines")


def test_a_phrase_that_examples_share_is_offered_and_never_applied(site, chromium, daemon):
    add_rules(daemon, {"type": "like", "pattern": "折耳根拌饭是什么东西"})
    lines = ["快把折耳根端走", "折耳根真香"]
    site.watch(Video(*lines))
    options = open_options(chromium, "visible", with_page=True)
    press(rows(options, "#visible-lines", lines[0]), "Hide lines like this")
    press(options, "See the suggested word “折耳根”")
    expect(rows(options, "#suggestions")).to_contain_text("Hides 2 of the page’s 2 lines")
    site.expect_on_screen(lines[1:])

    press(options, "No, thanks")
    expect(options.locator("#suggestions")).to_be_hidden()
    assert saved_rules(daemon, "type", "enabled")[2:] == [("word", False)]
    undo(options, "Decline “折耳根”")
    press(options, "Add as a rule")
    site.expect_on_screen([])


def test_a_preview_that_ran_out_of_time_says_so(site, chromium):
    site.watch(Video(*HARMLESS))
    options = open_options(chromium, "rules", with_page=True)
    patched = "async (ask) => ({ body: { ...(await ask()).body, ...window.coverage } })"
    intercept(options, "/v1/rules/preview", patched)
    caveat = "Time ran out: these figures cover only the lines that were tried, and leave out 7 more."
    for word, coverage, expected in [
        ("好听", {}, ["Hides 1 of the page’s 4 lines (25%)", "这首歌真好听"]),
        ("泪目", {"untried": 7}, ["Hides 1 of the page’s 4 lines (25%)", "泪目", caveat]),
        ("没有", {"untried": 7}, ["Matches none of the page’s 4 lines", caveat]),
        ("也没有", {"untried": 4, "total": 0}, ["Time ran out before any line was tried."]),
    ]:
        options.evaluate("(coverage) => window.coverage = coverage", coverage)
        expect(type_rule(options, "word", word).locator("p")).to_have_text(expected)


def test_a_broken_regex_cannot_be_saved_and_a_slow_one_can(site, chromium, daemon):
    site.watch(Video(RUNAWAY_LINE))
    options = open_options(chromium, "rules", with_page=True)
    expect(type_rule(options, "regex", "(x")).to_contain_text("not a valid JavaScript regex")
    expect(options.get_by_role("button", name="Add rule")).to_be_disabled()
    expect(type_rule(options, "regex", RUNAWAY_REGEX)).to_contain_text("It skips those, and stays on")
    press(options, "Add rule")
    wait_for(lambda: saved_rules(daemon, "pattern", "enabled") == [(RUNAWAY_REGEX, True)], "the rule")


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
    options.mouse.down(click_count=3)
    options.mouse.up(click_count=3)

    undo(options, "Remove the rule “乙”")
    assert sorted(saved_rules(daemon, "pattern")) == [("乙",), ("甲",)]


def test_one_history_outlasts_views_and_failures_which_leave_no_switch_flipped(chromium, daemon):
    add_rules(daemon, {"type": "word", "pattern": "甲"}, {"type": "word", "pattern": "乙"})
    override = {"scope": "uploader", "id": "7", "name": "阿远", "levels": {"junk": 3}}
    daemon.call("PATCH", "/v1/settings", {"overrides": [override]})
    options = open_options(chromium, "rules")
    failure = "() => ({ trouble: 'failing', detail: 'The disk is full.', code: '' })"
    rows(options, "#rule-list", "甲").get_by_role("switch").uncheck()
    expect(options.locator("#undo")).to_have_text("Undo: Switch off “甲”")

    intercept(options, "/v1/rules", f"(ask, {{ json }}) => json ? ({failure})() : ask()")
    switch = rows(options, "#rule-list", "乙").get_by_role("switch")
    switch.click()
    expect(options.locator("#toast")).to_contain_text("The disk is full.")
    expect(switch).to_be_checked()

    intercept(options, "/v1/settings", failure)
    press(options, "Remove these 2")
    expect(options.locator("#view-title")).to_be_focused()
    go_to(options, "overrides")
    junk = options.locator("select[name=junk]")
    junk.select_option("1")
    expect(options.locator("#toast")).to_contain_text("The disk is full.")
    expect(junk).to_have_value("3")

    intercept(options, "/v1/settings", "(ask) => ask()")
    junk.select_option("1")
    undo(options, "Change the levels for 阿远")
    expect(junk).to_have_value("3")
    undo(options, "Remove 2 rules")
    undo(options, "Switch off “甲”")
    assert saved_rules(daemon, "pattern", "enabled") == [("甲", True), ("乙", True)]
    expect(options.locator("#undo")).to_be_hidden()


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
