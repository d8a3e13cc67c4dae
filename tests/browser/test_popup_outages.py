"""What the popup says and does while the daemon is away, or cannot save."""

from playwright.sync_api import expect

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import Video
from tests.support.daemon import wait_for

# Clicks, and reads the word beside the switch before anything can have answered.
CLICK_AND_READ = "(it) => (it.click(), document.querySelector('#state').textContent)"


def test_pausing_needs_no_daemon_and_is_saved_once_it_is_back(site, chromium, daemon):
    site.watch(Video(*MIXED))
    popup = chromium.open_popup(over=site.page)
    pause, state = popup.get_by_role("switch", name="Filter danmaku"), popup.locator("#state")
    expect(state).to_have_text("Filtering")

    with daemon.frozen():
        popup.get_by_role("switch", name="Ads").evaluate("(it) => it.click()")
        assert pause.evaluate(CLICK_AND_READ) == "Paused"
        site.expect_on_screen(MIXED)
        expect(popup.locator("#trouble-title")).to_have_text("LocalGuard is not answering")
        expect(popup.locator("#categories")).to_be_hidden()
        pause.check()
        site.expect_on_screen(HARMLESS)
    expect(state).to_have_text("Filtering")
    assert daemon.settings()["enabled"]

    with daemon.stopped():
        expect(state).to_have_text("Not running")
        expect(popup.locator("#hidden-count")).to_have_text("6")
        expect(popup.locator("#kept")).to_have_text("They stay hidden until you pause")
        chromium.stop_worker()
        pause.uncheck()
        site.expect_on_screen(MIXED)
        wait_for(lambda: chromium.badge(site.page) == "off", "the icon")
        popup.close()
        chromium.stop_worker()
    wait_for(lambda: not daemon.settings()["enabled"], "the daemon to hear of the pause")
    site.expect_on_screen(MIXED)

    daemon.call("PATCH", "/v1/settings", {"enabled": True})
    site.expect_on_screen(HARMLESS)


def test_a_switch_that_is_not_saved_flips_back_and_nothing_moves(site, chromium, go_between):
    site.watch(Video(*MIXED))
    popup = chromium.open_popup(over=site.page)
    ads = popup.get_by_role("switch", name="Ads")
    expect(ads).to_be_checked()
    box = ads.bounding_box()
    go_between.refused.add(("PATCH", "/v1/settings"))
    for switch in (ads, popup.get_by_role("switch", name="Filter danmaku")):
        switch.click()
        expect(switch).to_be_checked()
        expect(popup.locator("#not-saved")).to_contain_text("could not be saved")
        expect(popup.locator("#state")).to_have_text("Filtering")
    assert ads.bounding_box() == box
    site.expect_on_screen(HARMLESS)

    popup.goto(chromium.url("ui/guide/guide.html"))
    popup.get_by_label("Yes, hide spoilers").click()
    expect(popup.locator("#spoiler")).to_contain_text("could not be saved")
    expect(popup.get_by_label("No, leave them")).to_be_checked()
