"""An extension and a daemon of different versions."""

import pytest
from playwright.sync_api import expect

from localguard import __version__
from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import Line, Video


def test_a_daemon_that_serves_its_protocol_is_used(site, go_between):
    go_between.changes["/v1/health"] = {"version": "7.0.0", "api": {"oldest": 1, "newest": 4}}
    site.watch(Video(*MIXED))
    assert site.loaded() == HARMLESS


@pytest.mark.parametrize(
    ("protocol", "advice"), [(3, "Update this extension"), (1, "Update the LocalGuard program")]
)
def test_any_other_gets_no_text_and_the_pages_say_which_to_update(
    site, chromium, go_between, protocol, advice
):
    # The daemon is replaced between two requests, so no failure gives that away.
    site.watch(Video(Line(HARMLESS[0], time=200)))
    go_between.changes["/v1/health"] = {"version": "7.0.0", "api": {"oldest": protocol, "newest": protocol}}
    go_between.paths.clear()
    site.watch(Video(*MIXED))
    assert site.loaded() == MIXED
    page = chromium.open_popup()
    expect(page.locator("#trouble-title")).to_have_text(advice)
    page.goto(chromium.url("ui/guide/guide.html"))
    expect(page.locator("#trouble-title")).to_have_text(advice)
    expect(page.locator("#trouble-detail")).to_have_text(f"Program 7.0.0 · extension {__version__}")
    assert not {"/v1/segment", "/v1/check"} & set(go_between.paths)
