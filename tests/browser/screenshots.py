"""Makes the pictures in docs/images from the replica: python -m tests.browser.screenshots [calm]"""

import base64
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.support.browser.chromium import EXTENSION, Chromium, launch
from tests.support.browser.own_pages import add_name, add_rules, in_chinese, open_options
from tests.support.browser.replica import Replica
from tests.support.browser.showcase import SHOWCASE_SECONDS, busy_moment, open_video
from tests.support.daemon import ROOT, TIMEOUT_SECONDS, Daemon, free_port

IMAGES = ROOT / "docs" / "images"
RULES = [
    {"type": "regex", "pattern": r"^\d{4}年.*还在看", "surfaces": ["danmaku"], "origin": "imported"},
    {"type": "user", "pattern": "9100", "note": "代刷小铺"},
    {"type": "word", "pattern": "前方高能", "action": "allow"},
]
NAMES = [("星海旅人",), ("云岚", "岚岚", "阿岚"), ("星野遥", "星野", "小星", "Hoshino")]

CAPTIONS = {
    "en": ("Without LocalGuard: {} lines", "With LocalGuard: {} lines"),
    "zh": ("开启前：{} 条弹幕", "开启后：{} 条弹幕"),
}
SHEET_STYLE = """
    main { display: inline-flex; gap: 12px; padding: 12px; background: #fff; color: #18191c; }
    figure, p { margin: 0; font: 18px/2 "Noto Sans CJK SC", sans-serif; text-align: center; }
    img { display: block; width: 610px; border-radius: 8px; }"""


def _options(chromium: Chromium, view: str, height: int) -> Page:
    options = open_options(chromium, view, with_page=True)
    options.set_viewport_size({"width": 1040, "height": height})
    return options


def _take_calm_pictures(chromium: Chromium, daemon: Daemon) -> None:
    """One busy moment, paused and then filtered at the default levels."""
    site = Replica(chromium.context.new_page())
    site.add_script("no-deadline.js")
    video = busy_moment()
    frames = []
    for is_enabled in (False, True):
        daemon.call("PATCH", "/v1/settings", {"enabled": is_enabled})
        site.watch(video)
        site.page.evaluate("(seconds) => player.seek(seconds)", SHOWCASE_SECONDS)
        shown = site.loaded()
        site.expect_on_screen(shown)
        picture = site.page.locator("#main .bpx-player-container").screenshot()
        frames.append((base64.b64encode(picture).decode(), len(shown)))

    sheet = chromium.context.new_page()
    for suffix, captions in CAPTIONS.items():
        figures = "".join(
            f'<figure><img src="data:image/png;base64,{picture}"><p>{caption.format(lines)}</p></figure>'
            for caption, (picture, lines) in zip(captions, frames, strict=True)
        )
        sheet.set_content(f"<style>{SHEET_STYLE}</style><main>{figures}</main>")
        sheet.locator("main").screenshot(path=IMAGES / f"calm-{suffix}.png")


def _take_pictures(chromium: Chromium, suffix: str) -> None:
    site = Replica(chromium.context.new_page())
    site.add_script("no-deadline.js")
    open_video(site)
    site.scroll_to_comments()
    expect(site.comments()).to_have_count(5)
    margins = "#commentapp { width: 600px; padding: 16px 20px }"
    site.page.locator("#commentapp").screenshot(path=IMAGES / f"comments-{suffix}.png", style=margins)

    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#surface-counts")).not_to_be_empty()
    popup.locator("body").screenshot(path=IMAGES / f"popup-{suffix}.png", animations="disabled")

    hidden = _options(chromium, "hidden", 660)
    expect(hidden.locator("#senders")).to_be_visible()
    hidden.screenshot(path=IMAGES / f"hidden-{suffix}.png")

    rules = _options(chromium, "rules", 560)
    rules.locator("#new-type").select_option("regex")
    rules.locator("#new-pattern").fill("^.{2,4}$")
    expect(rules.locator("#new-reach .examples")).to_be_visible()
    rules.screenshot(path=IMAGES / f"rules-{suffix}.png", animations="disabled")

    names = _options(chromium, "names", 600)
    expect(names.locator("#name-list li")).to_have_count(len(NAMES))
    names.screenshot(path=IMAGES / f"names-{suffix}.png", animations="disabled")


def main() -> None:
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with (
        tempfile.TemporaryDirectory() as home,
        Daemon(Path(home), free_port()) as daemon,
        sync_playwright() as playwright,
    ):
        with launch(playwright, [daemon.port]) as chromium:
            _take_calm_pictures(chromium, daemon)
        if sys.argv[1:] == ["calm"]:
            return
        add_rules(daemon, *RULES)
        for spellings in NAMES:
            add_name(daemon, *spellings)
        for extension, suffix in [(EXTENSION, "en"), (in_chinese(Path(home)), "zh")]:
            with launch(playwright, [daemon.port], extension) as chromium:
                _take_pictures(chromium, suffix)


if __name__ == "__main__":
    main()
