"""What the popup says of the daemon's device, models and data."""

import pytest
from playwright.sync_api import expect

from tests.support.browser.own_pages import add_name, press
from tests.support.daemon import Daemon

PROBLEM = "The model does not load."


def test_it_names_the_device_without_alarm(chromium, daemon, go_between):
    device = daemon.call("GET", "/v1/status")["device"]
    line = chromium.open_popup().locator("#device")
    for reason, words in [
        ("no_cuda", "Runs on this computer’s CPU"),
        ("cuda_failed", "Runs on the CPU instead of the GPU"),
        ("cuda_works", "Runs on this computer’s GPU"),
        ("of_a_later_version", device["message"]),
    ]:
        go_between.changes["/v1/status"] = {"device": device | {"reason": reason}}
        line.page.reload()
        expect(line).to_have_text(words)
        expect(line).to_have_attribute("title", device["message"] if reason == "cuda_failed" else "")


@pytest.mark.parametrize(
    ("off", "words"),
    [([], "so less is caught"), (["acrostic", "negativity"], "switches off Hidden messages and Sniping")],
)
def test_a_failed_models_categories_show_as_off_and_keep_their_levels(
    chromium, daemon, go_between, off, words
):
    add_name(daemon, "星野")
    before = daemon.settings()
    failed = {"name": "acrostic", "state": "failed", "problem": PROBLEM}
    go_between.changes["/v1/status"] = {"models": [failed], "categories_off": off}
    popup = chromium.open_popup()
    expect(popup.locator("#model-failed")).to_contain_text(words)
    expect(popup.locator("#model-failed")).to_have_attribute("title", PROBLEM)
    expect(popup.get_by_role("switch", disabled=True, checked=False)).to_have_count(len(off))
    expect(popup.locator(".why-off:visible")).to_have_count(len(off))

    go_between.changes.clear()
    expect(popup.locator("#model-failed")).to_be_hidden()
    expect(popup.get_by_role("switch", name="Sniping", disabled=False)).to_be_checked()
    assert daemon.settings() == before


def test_it_tells_of_a_damaged_database_until_that_is_dismissed(chromium, elsewhere, tmp_path):
    (tmp_path / "localguard.sqlite3").write_bytes(b"not a database")
    with Daemon(tmp_path, elsewhere) as daemon:
        (path,) = daemon.call("GET", "/v1/status")["set_aside"]
        popup = chromium.open_popup()
        notice = popup.locator("#set-aside")
        expect(notice).to_contain_text("A damaged data file was set aside")
        expect(notice).to_have_attribute("title", path)
        press(notice, "Close")
        popup.reload()
        expect(popup.locator("#device")).to_be_visible()
        expect(notice).to_be_hidden()
        popup.evaluate("localStorage.clear()")
