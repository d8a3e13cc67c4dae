import pytest
from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import Video
from tests.support.daemon import wait_for

FETCH_TEXTS = "async (url) => probe.texts(await (await fetch(url)).arrayBuffer())"


@pytest.mark.parametrize(
    ("outage", "state"),
    [("frozen", "LocalGuard is not answering"), ("stopped", "Start LocalGuard on this computer")],
)
def test_an_outage_leaves_the_page_alone_and_filtering_resumes_after_it(
    hasty_site, chromium, daemon, outage, state
):
    site = hasty_site
    with getattr(daemon, outage)():
        site.watch(Video(*MIXED))
        site.expect_on_screen(MIXED)
        assert site.page.evaluate(FETCH_TEXTS, site.host(Video(*MIXED)).url()) == MIXED
        popup = chromium.open_popup(over=site.page)
        expect(popup.locator("#trouble-title")).to_have_text(state)
        expect(popup.locator("#categories")).to_be_hidden()
        wait_for(lambda: chromium.badge(site.page) == "!", "the icon to warn")
        if outage == "stopped":
            command = f"python3 start.py serve --port {daemon.port}"
            expect(popup.locator("#trouble-detail")).to_have_text(command)

    popup.bring_to_front()
    expect(popup.locator("#state")).to_have_text("Filtering")
    site.expect_on_screen(HARMLESS)
    expect(popup.locator("#hidden-count")).to_have_text("6")
    expect(popup.locator("#total-count")).to_have_text("10 loaded")
    expect(popup.locator("#notice")).to_be_hidden()


def test_a_restarted_worker_keeps_its_token_and_the_page_its_counts(site, chromium, daemon):
    site.watch(Video("泪目"))
    token = chromium.token(daemon.port)
    assert token

    chromium.stop_worker()
    site.page.evaluate("navigateTo", site.host(Video(*MIXED)).cid)
    assert site.loaded() == HARMLESS
    expect(site.on_screen()).to_have_text(HARMLESS)

    chromium.stop_worker()
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#hidden-count")).to_have_text("6")
    popup.get_by_role("switch", name="Filter danmaku").uncheck()
    site.expect_on_screen(MIXED)
    assert chromium.token(daemon.port) == token


def test_a_worker_that_stops_during_judgement_releases_the_original(site, chromium, daemon):
    site.watch(Video())
    with daemon.frozen():
        script = "async (url) => { window.loading = probe.load(url); await probe.judging() }"
        site.page.evaluate(script, site.host(Video(*MIXED)).url())
        site.page.evaluate("() => void loading.then((xhr) => (window.texts = probe.texts(xhr.response)))")
        # The message may still be on its way, and would then start the worker again.
        while not site.page.evaluate("window.texts"):
            chromium.stop_worker()
    assert site.page.evaluate("texts") == MIXED
