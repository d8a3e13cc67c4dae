import json

from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS
from tests.support.browser.own_pages import (
    add_rules,
    choose_file,
    downloaded,
    open_options,
    press,
    rows,
    saved_rules,
    texts,
    undo,
)
from tests.support.browser.replica import Video
from tests.support.daemon import wait_for

XML_LIST = """<filters>
<item enabled="true">t=不会出现</item>
<item enabled="true">t=泪目</item>
<item enabled="true">r=^.{4}$</item>
<item enabled="true">r=(unclosed</item>
<item enabled="true">r=^.{4}$</item>
<item enabled="true">t#标题</item>
</filters>"""


def write(path, text, encoding="utf-8"):
    path.write_text(text, encoding)
    return path


def test_an_import_is_previewed_trimmed_saved_and_undone(site, chromium, daemon, tmp_path):
    site.watch(Video(*HARMLESS))
    options = open_options(chromium, "lists", with_page=True)
    choose_file(options, "Choose files…", write(tmp_path / "list.xml", XML_LIST, "utf-8-sig"))

    expect(options.locator("#review-reach")).to_contain_text("3 of the page’s 4 lines (75%)")
    expect(texts(options, "#review-rules")).to_have_text(["^.{4}$", "泪目", "不会出现"])
    widest = rows(options, "#review-rules").first
    expect(widest.locator(".examples span")).to_have_text(["哈哈哈哈", "前方高能"])
    expect(rows(options, "#review-skipped", "(unclosed")).to_contain_text("not a valid JavaScript regex")
    expect(rows(options, "#review-skipped", "标题")).to_contain_text("not marked as a word")
    expect(rows(options, "#review-skipped", "^.{4}$")).to_contain_text("listed twice")
    expect(options.locator("#player-reminder")).to_be_hidden()

    widest.get_by_role("switch").uncheck()
    expect(options.locator("#review-reach")).to_contain_text("1 of the page’s 4 lines")
    assert saved_rules(daemon) == []

    press(options, "Import 3 rules")
    expect(options.locator("#review-title")).to_have_text("Imported 3 rules from list.xml")
    expect(rows(options, "#review-rules", "Word").first).to_contain_text("Hides 1 of the page’s 4 lines")
    assert saved_rules(daemon, "enabled", "surfaces") == [(on, ["danmaku"]) for on in (True, True, False)]
    expect(site.on_screen()).to_have_text(HARMLESS[:-1])

    rows(options, "#review-rules", "不会出现").get_by_role("switch").press("Space")
    options.keyboard.press("Control+z")
    expect(options.locator("#toast")).to_contain_text("Undone: Switch off “不会出现”")
    assert saved_rules(daemon, "enabled") == [(True,), (True,), (False,)]

    undo(options, "Import list.xml")
    assert saved_rules(daemon) == []
    expect(options.locator("#review")).to_be_hidden()
    expect(options.locator("#view-title")).to_be_focused()


def test_a_text_list_in_any_encoding_is_reviewed_beside_the_saved_rules(chromium, daemon, tmp_path):
    add_rules(daemon, {"type": "word", "pattern": "香菜"}, {"type": "user", "pattern": "33"})
    options = open_options(chromium, "lists")
    choose_file(options, "Choose files…", downloaded(options, "Export JSON"))
    expect(options.locator("#review-known")).to_contain_text("You already have 2 of them")
    expect(options.locator("#confirm-import")).to_be_hidden()

    for encoding in ("utf-8-sig", "utf-16", "gbk"):
        file = write(tmp_path / f"{encoding}.txt", "香菜\r\n\r\n/^前排/\r\n/甲\\Z/\r\n折耳根", encoding)
        choose_file(options, "Choose files…", file)
        expect(options.locator("#review-title")).to_have_text(f"3 rules in {file.name}")
        expect(texts(options, "#review-rules")).to_contain_text(["^前排", "折耳根", "香菜"])
        expect(rows(options, "#review-skipped")).to_contain_text("\\Z means something else")
        expect(options.locator("#confirm-import")).to_have_text("Import 2 rules")

    rows(options, "#review-rules", "Already saved").get_by_role("switch").uncheck()
    options.get_by_role("button", name="Import 2 and change 1").dblclick()
    expect(options.locator("#toast")).to_contain_text("Rules imported: 2. Changed: 1.")
    assert saved_rules(daemon, "enabled") == [(False,), (True,), (True,), (True,)]
    undo(options, "Import gbk.txt")
    assert saved_rules(daemon, "pattern", "enabled") == [("香菜", True), ("33", True)]


def test_the_players_own_list_is_taken_over_with_a_reminder(site, chromium, daemon):
    site.watch(Video(*HARMLESS))
    options = open_options(chromium, "lists", with_page=True)
    press(options, "Take over the player’s list")
    expect(options.locator("#toast")).to_contain_text("has no block list")

    profile = json.dumps({"blockList": [{"type": 0, "filter": "泪目", "opened": True, "id": 0}]})
    site.page.evaluate("(profile) => localStorage.setItem('bpx_player_profile', profile)", profile)
    press(options, "Take over the player’s list")
    expect(options.locator("#player-reminder")).to_be_visible()
    assert site.page.evaluate("localStorage.bpx_player_profile") == profile
    site.page.evaluate("localStorage.clear()")
    expect(rows(options, "#review-rules")).to_contain_text("Hides 1 of the page’s 4 lines")
    press(options, "Import 1 rule")
    wait_for(lambda: saved_rules(daemon, "pattern") == [("泪目",)], "the import")


def test_a_list_for_the_flash_player_can_be_read_as_regexes(chromium, daemon, tmp_path):
    options = open_options(chromium, "lists")
    flash = '<filters><item enabled="true">t=^(前排|沙发).*$</item></filters>'
    choose_file(options, "Choose files…", write(tmp_path / "flash.xml", flash))
    press(options, "Read as regexes")
    expect(options.locator("#flash-list")).to_be_hidden()
    press(options, "Import 1 rule")
    wait_for(lambda: saved_rules(daemon, "type") == [("regex",)], "the import")


def test_the_wrong_file_is_named_with_its_fault(chromium, daemon, tmp_path):
    options = open_options(chromium, "lists")
    for file, fault in [
        (write(tmp_path / "cut.json", '[{"type": 0, "fil'), "broken or cut short"),
        (write(tmp_path / "backup.json", json.dumps(daemon.call("GET", "/v1/backup"))), "is a backup"),
        (write(tmp_path / "huge.json", " " * (33 * 2**20)), "larger than 32 MB"),
    ]:
        choose_file(options, "Choose files…", file)
        expect(options.locator("#toast")).to_contain_text(file.name)
        expect(options.locator("#toast")).to_contain_text(fault)
    expect(options.locator("#review")).to_be_hidden()


def test_an_export_says_what_the_player_cannot_hold(chromium, daemon):
    add_rules(
        daemon, {"type": "word", "pattern": "甲&"}, {"type": "word", "pattern": "乙", "action": "allow"}
    )
    options = open_options(chromium, "lists")
    exported = json.loads(downloaded(options, "Export JSON").read_bytes())
    assert [(rule["type"], rule["filter"]) for rule in exported] == [(0, "甲&")]
    assert "t=甲&amp;" in downloaded(options, "Export XML").read_text("utf-8")
    expect(rows(options, "#export-skipped", "乙")).to_contain_text("no allow rules")


def test_one_file_restores_settings_and_rules_and_a_restore_can_be_undone(chromium, daemon, tmp_path):
    add_rules(daemon, {"type": "word", "pattern": "甲"})
    options = open_options(chromium, "general")
    backup = downloaded(options, "Save a backup")
    add_rules(daemon, {"type": "word", "pattern": "乙"})
    options.get_by_label("Remove completely").check()
    wait_for(lambda: daemon.settings()["comments"] == "remove", "the setting")

    choose_file(options, "Restore from a file…", write(tmp_path / "list.json", "[]"))
    press(options, "Replace")
    expect(options.locator("#toast")).to_contain_text("not a LocalGuard backup")

    choose_file(options, "Restore from a file…", backup)
    assert len(saved_rules(daemon)) == 2
    press(options, "Replace")
    expect(options.get_by_label("Fold to one line")).to_be_checked()
    assert saved_rules(daemon, "pattern") == [("甲",)]

    undo(options, f"Restore from {backup.name}")
    expect(options.get_by_label("Remove completely")).to_be_checked()
    assert saved_rules(daemon, "pattern") == [("甲",), ("乙",)]
    expect(options.get_by_role("button", name="Undo: Change how unwanted comments")).to_be_visible()
