"""The extension starts the daemon through the real native host."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.own_pages import press
from tests.support.browser.replica import Replica, Video
from tests.support.desktop import HOST_FILE, Session, linux_only

pytestmark = linux_only


def test_a_video_starts_a_daemon_that_stays_off_after_a_quit_and_outlives_the_browser(
    playwright, tmp_path, monkeypatch
):
    with Session(tmp_path / "观众 甲") as session:
        session.run("register")
        session.enter(monkeypatch)
        with launch(playwright, [session.port]) as chromium:
            # A browser looks in its own data folder, and this one's is not the usual one.
            page = chromium.context.new_page()
            page.goto("chrome://version")
            expect(page.locator("#profile_path")).not_to_be_empty()
            hosts = Path(page.locator("#profile_path").inner_text()).with_name("NativeMessagingHosts")
            shutil.copy(session.home / ".config/chromium/NativeMessagingHosts" / HOST_FILE, hosts)
            page.goto(chromium.url("manifest.json"))
            # Until now it had no host, and would pause before it asked again.
            page.evaluate("chrome.storage.session.clear()")

            site = Replica(chromium.context.new_page())
            site.add_script("no-deadline.js")
            site.watch(Video(*MIXED))
            expect(site.on_screen()).to_have_text(HARMLESS)

            session.run("quit")
            page.evaluate("chrome.storage.session.clear()")
            popup = chromium.open_popup()
            expect(popup.locator("#trouble-title")).to_have_text("You quit LocalGuard")
            assert session.page() is None
            press(popup, "Start LocalGuard")
            expect(popup.locator("#state")).to_have_text("Filtering")
        assert session.page()
        assert session.shown() == []
