"""The archives for Chrome's and Edge's stores load as they were built. test_firefox.py runs Firefox's."""

import shutil
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.desktop import built


@pytest.mark.parametrize(("store", "program"), [("chrome", "chromium"), ("edge", "microsoft-edge")])
def test_it_loads_and_opens_its_guide(playwright, tmp_path, store, program):
    ZipFile(built(f"localguard-extension-*-{store}.zip")).extractall(tmp_path / "extension")
    installed = shutil.which(program) or shutil.which("chromium")
    with playwright.chromium.launch_persistent_context(
        tmp_path / "profile",
        executable_path=installed,
        channel=None if installed else "chromium",
        ignore_default_args=["--disable-extensions"],
        args=[f"--load-extension={tmp_path / 'extension'}", "--host-resolver-rules=MAP * ~NOTFOUND"],
    ) as browser:
        # Only the worker opens it, once it has run to its end.
        guide = browser.pages[1] if len(browser.pages) > 1 else browser.wait_for_event("page")
        expect(guide.locator("h1")).to_contain_text("LocalGuard")
        assert guide.url.startswith("chrome-extension://")
