import pytest
from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import FILES, Video

FETCH_TEXTS = "async (url) => probe.texts(await (await fetch(url)).arrayBuffer())"


@pytest.mark.parametrize(
    ("outage", "state", "notice"),
    [
        ("frozen", "LocalGuard is not answering", "answered late"),
        ("stopped", "Start LocalGuard on this computer", "could not be checked"),
    ],
)
def test_an_outage_leaves_the_page_alone_and_filtering_resumes_after_it(
    hasty_site, chromium, daemon, outage, state, notice
):
    site = hasty_site
    with getattr(daemon, outage)():
        video = site.watch(Video(*MIXED))
        assert site.loaded() == MIXED
        assert site.page.evaluate(FETCH_TEXTS, video.url() + "&ps=0&pe=120000") == MIXED
        expect(site.on_screen()).to_have_text(MIXED)
        popup = chromium.open_popup(over=site.page)
        expect(popup.locator("#trouble-title")).to_have_text(state)
        expect(popup.get_by_role("switch")).to_have_count(0)
        if outage == "stopped":
            command = f"python3 start.py serve --port {daemon.port}"
            expect(popup.locator("#trouble-detail")).to_have_text(command)

    expect(popup.locator("#state")).to_have_text("Filtering")
    expect(site.on_screen()).to_have_text(HARMLESS)
    expect(popup.locator("#hidden-count")).to_have_text("6")
    expect(popup.locator("#notice")).to_contain_text(notice)

    site.page.add_script_tag(path=FILES / "patient.js")
    popup.get_by_role("button", name="Reload player").click()
    expect(popup.locator("#total-count")).to_have_text("10 loaded")
    expect(popup.locator("#notice")).to_be_hidden()
    assert site.loaded() == HARMLESS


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
    expect(popup.locator("#notice")).to_contain_text("brings 6 of them back")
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
