"""Opening the extension's own pages, and what their tests share."""

import json
import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, expect

from tests.support.browser.chromium import EXTENSION, Chromium
from tests.support.daemon import Daemon

# Backtracks without end on a long run of "a".
RUNAWAY_REGEX = "(a+)+b"
RUNAWAY_LINE = "a" * 60


def in_chinese(folder: Path) -> Path:
    """A copy of the extension without English: Debian's Chromium has no other language of its own."""
    return shutil.copytree(EXTENSION, folder / "extension", ignore=shutil.ignore_patterns("en"))


def without_manifest_key(folder: Path, key: str) -> Path:
    copy = shutil.copytree(EXTENSION, folder / "extension")
    manifest = json.loads((copy / "manifest.json").read_bytes())
    del manifest[key]
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


def open_options(chromium: Chromium, view: str, *, with_page: bool = False) -> Page:
    """`with_page` waits until it has found the open bilibili page."""
    options = chromium.context.new_page()
    options.goto(chromium.url(f"ui/options/options.html#{view}"))
    expect(options.locator(f"[data-view={view}]")).to_be_visible()
    if with_page:
        expect(options.locator("body")).to_have_attribute("data-has-page", "true")
    return options


def rows(page: Page, selector: str, text: str | None = None) -> Locator:
    return page.locator(f"{selector} li", has_text=text)


def texts(page: Page, selector: str) -> Locator:
    return page.locator(f"{selector} li .text")


def press(within: Page | Locator, name: str) -> None:
    within.get_by_role("button", name=name, exact=True).click()


def undo(page: Page, step: str = "") -> None:
    """Takes back the latest change, by the button that names `step`, or else by the toast's."""
    press(page, f"Undo: {step}" if step else "Undo")
    expect(page.locator("#toast p")).to_contain_text(f"Undone: {step}")


def go_to(options: Page, view: str) -> None:
    options.locator(f"nav [href='#{view}']").click()
    expect(options.locator(f"[data-view={view}]")).to_be_visible()


def intercept(page: Page, path: str, answer: str) -> None:
    """`answer` is a function of `ask`, which sends the request on. It replaces the one before it."""
    page.evaluate(f"""() => {{
        const send = (window.realSend ??= chrome.runtime.sendMessage);
        chrome.runtime.sendMessage = async (message) =>
            message.path === {json.dumps(path)} ? ({answer})(() => send(message), message) : send(message);
    }}""")


def choose_file(page: Page, button: str, *files: Path) -> None:
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(files)


def downloaded(page: Page, button: str) -> Path:
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def add_rules(daemon: Daemon, *drafts: dict[str, Any]) -> None:
    assert daemon.call("POST", "/v1/rules", {"rules": drafts})["skipped"] == []


def add_name(daemon: Daemon, name: str, *aliases: str) -> None:
    daemon.call("POST", "/v1/names", {"name": name, "aliases": aliases})


def saved_rules(daemon: Daemon, *fields: str) -> list[tuple[Any, ...]]:
    return [tuple(rule[field] for field in fields) for rule in daemon.call("GET", "/v1/rules")["rules"]]
