import json

import pytest
from playwright.sync_api import expect

from tests.support.browser.content import Comment, Video
from tests.support.browser.own_pages import add_name, open_options, press, rows, texts, undo
from tests.support.browser.scripted_opinions import MILD, PRAISE, SNIPE, relay
from tests.support.browser.widgets import Widgets
from tests.support.daemon import wait_for

NAMES = "#name-list"
REASON = "Says “唱得一般” of “星野” (opinion of “我”)"


@pytest.fixture
def scripted(chromium, daemon, elsewhere):
    with relay(daemon, elsewhere):
        yield
    chromium.store({f"pairing:{elsewhere}": {}})


def saved(daemon):
    return [(entry["name"], *entry["aliases"]) for entry in daemon.call("GET", "/v1/names")["names"]]


def fill(form, name, aliases=""):
    form.get_by_label("Name", exact=True).fill(name)
    form.get_by_label("Aliases").fill(aliases)


def protect(options, name, aliases=""):
    fill(options.locator("#new-name"), name, aliases)
    press(options, "Protect")
    expect(options.locator("#new-name").get_by_label("Name", exact=True)).to_have_value("")


def try_line(options, text):
    options.get_by_label("Try a line").fill(text)
    press(options, "Check")
    expect(options.locator("#verdict")).to_contain_text(text)


def test_names_are_added_merged_edited_and_removed_and_each_can_be_undone(chromium, daemon):
    options = open_options(chromium, "names")
    expect(options.locator(NAMES)).to_contain_text("No names yet")
    protect(options, "云岚")
    undo(options, "Protect “云岚”")
    protect(options, " <b>星野$1 ", "<i>hoshi")
    expect(options.locator("#toast")).to_contain_text("“<b>星野$1” is now protected.")
    expect(texts(options, NAMES)).to_have_text(["<b>星野$1"])
    expect(options.locator("main").locator("b, i")).to_have_count(0)
    original = [("<b>星野$1", "<i>hoshi")]
    assert saved(daemon) == original

    protect(options, "<B>星野$1", "小星")
    expect(options.locator("#toast")).to_contain_text("already protected")
    expect(rows(options, NAMES).locator("bdi")).to_have_text(["<i>hoshi", "小星"])
    undo(options, "Protect “<b>星野$1”")
    assert saved(daemon) == original

    press(options, "Edit")
    fill(options.locator(NAMES), "星野遥", "阿遥")
    press(options.locator(NAMES), "Save")
    expect(options.get_by_role("button", name="Edit", exact=True)).to_be_focused()
    assert saved(daemon) == [("星野遥", "阿遥")]
    undo(options, "Edit “星野遥”")

    press(options, "Remove")
    expect(rows(options, NAMES)).to_have_count(0)
    undo(options, "Stop protecting “<b>星野$1”")
    assert saved(daemon) == original
    undo(options, "Protect “<b>星野$1”")
    assert saved(daemon) == []


def test_a_rename_that_merges_two_names_can_be_undone(chromium, daemon):
    add_name(daemon, "云岚", "岚岚")
    add_name(daemon, "云蓝", "阿岚")
    options = open_options(chromium, "names")
    press(rows(options, NAMES, "云蓝"), "Edit")
    options.keyboard.press("Escape")
    press(rows(options, NAMES, "云蓝"), "Edit")
    fill(options.locator(NAMES), "云岚", "阿岚")
    options.keyboard.press("Enter")
    expect(texts(options, NAMES)).to_have_text(["云岚"])
    undo(options, "Edit “云岚”")
    assert set(saved(daemon)) == {("云岚", "岚岚"), ("云蓝", "阿岚")}


def test_aliases_are_split_at_the_usual_separators_and_slips_are_pointed_out(chromium, daemon):
    options = open_options(chromium, "names")
    form = options.locator("#new-name")
    fill(form, "星野", "小星，星宝、阿星 星星；hoshi, Hoshi Chan|Fate/Zero|遥遥\u3000𠮷;;小星,")
    aliases = ["小星", "星宝", "阿星", "星星", "hoshi", "Hoshi Chan", "Fate/Zero", "遥遥", "𠮷"]
    expect(form.locator("bdi")).to_have_text(aliases)
    expect(form.locator(".warning")).to_contain_text("“𠮷”: a single character")
    press(options, "Protect")
    expect(rows(options, NAMES).locator(".warning")).to_be_visible()
    assert saved(daemon) == [("星野", *aliases)]

    fill(form, "云岚、米拉")
    expect(form.locator(".warning")).to_contain_text("This will be one name")
    form.get_by_label("Aliases").evaluate(
        """(field) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData('text', 'Mira Vale\\r\\nmira\\r\\n');
            field.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
        }"""
    )
    expect(form.locator("bdi")).to_have_text(["Mira Vale", "mira"])


def test_a_refused_name_says_why_and_keeps_what_was_typed(chromium, daemon):
    options = open_options(chromium, "names")
    form = options.locator("#new-name")
    for name, aliases, cause in [
        ("\u200b", "", "at least one visible character"),
        ("名" * 51, "", "at most 50 characters"),
        ("星野", ",".join(f"x{number}" for number in range(21)), "at most 20 aliases"),
    ]:
        fill(form, name, aliases)
        press(options, "Protect")
        expect(options.locator("#toast")).to_contain_text(cause)
        expect(form.get_by_label("Name", exact=True)).to_have_value(name)
    assert saved(daemon) == []


def test_two_pages_keep_each_others_edits(chromium, daemon):
    add_name(daemon, "星野", "A/Z", "小星")
    first, second = open_options(chromium, "names"), open_options(chromium, "names")
    press(first, "Edit")
    fill(first.locator(NAMES), "星野遥", "A/Z, 阿遥")
    protect(second, "星野", "星宝")
    protect(second, "云岚")

    first.bring_to_front()
    expect(texts(first, NAMES)).to_have_text(["云岚"])
    press(first.locator(NAMES), "Save")
    expect(texts(first, NAMES)).to_have_text(["云岚", "星野遥"])
    assert saved(daemon) == [("星野遥", "A/Z", "星宝", "阿遥"), ("云岚",)]


@pytest.mark.parametrize("level", [0, 3])
def test_without_names_the_popups_switch_leads_to_them(chromium, daemon, level):
    daemon.call("PATCH", "/v1/settings", {"levels": {"negativity": level}})
    popup = chromium.open_popup()
    row = popup.locator("[data-category=negativity]")
    expect(row.get_by_role("button", name="Add names…")).to_be_visible()
    expect(row.get_by_role("switch")).not_to_be_checked()
    with chromium.context.expect_page() as opened:
        row.get_by_role("switch").click()
    protect(opened.value, "星野")
    assert daemon.settings()["levels"]["negativity"] == (level or 2)


def test_with_a_name_the_popups_row_leads_to_it_and_has_levels(chromium, daemon):
    add_name(daemon, "星野")
    daemon.call("PATCH", "/v1/settings", {"levels": {"negativity": 3}})
    popup = chromium.open_popup()
    row = popup.locator("[data-category=negativity]")
    with chromium.context.expect_page() as opened:
        press(row, "1 protected name…")
    expect(texts(opened.value, NAMES)).to_have_text(["星野"])
    popup.bring_to_front()
    row.get_by_role("radio", name="Balanced").check()
    row.get_by_role("switch").uncheck()
    wait_for(lambda: daemon.settings()["levels"]["negativity"] == 0, "the switch")


def test_a_tried_line_follows_the_names_and_the_level(chromium, daemon, scripted):
    options = open_options(chromium, "names")
    verdict = options.locator("#verdict")
    try_line(options, SNIPE)
    expect(verdict.locator("strong")).to_have_text("Shown")
    protect(options, "星野")
    expect(verdict).to_contain_text(REASON)
    expect(verdict.locator("strong")).to_have_text("Hidden")

    daemon.call("PATCH", "/v1/settings", {"levels": {"negativity": 0}})
    expect(verdict.locator("strong")).to_have_text("Shown")
    press(options, "Switch on")
    expect(verdict.locator("strong")).to_have_text("Hidden")
    expect(options.locator("#names-off")).to_be_hidden()
    try_line(options, MILD)
    expect(verdict).to_contain_text("Would be hidden with “Sniping” at Strict.")


def test_an_open_page_follows_the_names_and_gives_the_opinion_as_its_reason(site, chromium, scripted):
    site.watch(Video(comments=[Comment(SNIPE), Comment(PRAISE)]))
    site.scroll_to_comments()
    danmaku = site.push(SNIPE)
    expect(site.comments()).to_have_text([SNIPE, PRAISE])
    options = open_options(chromium, "names")
    protect(options, "星野")
    expect(danmaku).to_be_hidden()
    expect(site.comments()).to_have_text([PRAISE])

    hidden = open_options(chromium, "hidden", with_page=True)
    expect(rows(hidden, "#hidden-lines").first.locator(".facts span")).to_contain_text(["Sniping", REASON])
    expect(rows(hidden, "#hidden-lines").first.locator("mark")).to_have_text("星野唱得一般")
    site.page.bring_to_front()
    widgets = Widgets(site.page)
    widgets.expect("fold", ["Folded: Sniping Show"])
    widgets.click("fold")
    widgets.expect("fold", [REASON], tag="P")

    press(options, "Remove")
    widgets.expect("fold", [])
    expect(danmaku).to_be_visible()


def test_neither_the_page_nor_its_content_scripts_get_the_names(site, chromium, daemon):
    site.add_script("eavesdropper.js")
    session = chromium.context.new_cdp_session(site.page)
    worlds = []
    session.on("Runtime.executionContextCreated", lambda event: worlds.append(event["context"]))
    site.watch(Video("泪目"))
    session.send("Runtime.enable")
    world = next(world["id"] for world in worlds if chromium.extension_id in world["origin"])

    def in_content_script(expression):
        call = {"expression": expression, "contextId": world, "awaitPromise": True, "returnByValue": True}
        return session.send("Runtime.evaluate", call)["result"].get("value")

    protect(open_options(chromium, "names"), "Hoshino", "Hoshi")
    settings = (
        "import(chrome.runtime.getURL('content/core/worker-link.js')).then((it) => it.workerLink.settings)"
    )
    wait_for(lambda: (in_content_script(settings) or {}).get("name_count") == 1, "the tab to hear of it")
    assert in_content_script("chrome.runtime.sendMessage({ type: 'popup:call', path: '/v1/names' })") is None
    known = [
        in_content_script(settings),
        in_content_script("chrome.storage.local.get()"),
        site.page.evaluate("[overheard, allMarkup()]"),
    ]
    assert "Hoshi" not in json.dumps(known)


def test_the_real_model_folds_the_sniping_and_keeps_the_praise(site, chromium, daemon):
    sniping, praise = "星野唱得太难听了，还是云岚好", "云岚唱得太难听了，还是星野好"
    daemon.call("POST", "/v1/names", {"name": "星野"})
    site.watch(Video(comments=[Comment(sniping), Comment(praise)]))
    site.scroll_to_comments()
    Widgets(site.page).expect("fold", ["Folded: Sniping Show"])
    expect(site.comments()).to_have_text([praise])
