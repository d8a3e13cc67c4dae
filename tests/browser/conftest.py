import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser.chromium import launch
from tests.support.browser.go_between import GoBetween
from tests.support.browser.replica import Replica
from tests.support.daemon import TIMEOUT_SECONDS, Daemon, free_port

expect.set_options(timeout=TIMEOUT_SECONDS * 1000 / 2)
# Otherwise the browser copies every request and answer of the worker to Playwright.
os.environ["PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK"] = "1"


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def shared_daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home"), free_port()) as daemon:
        yield daemon


@pytest.fixture(scope="package")
def spare_port(shared_daemon):
    """A port that the browser can reach, with nothing on it."""
    return free_port()


@pytest.fixture(scope="package")
def shared_chromium(playwright, shared_daemon, spare_port):
    with launch(playwright, [shared_daemon.port, spare_port]) as chromium:
        yield chromium


@pytest.fixture
def daemon(shared_daemon):
    before = shared_daemon.settings()
    yield shared_daemon
    after = shared_daemon.settings()
    if after == before:
        return
    original = {key: before[key] for key in ("enabled", "levels", "comments", "min_author_level")}
    original["surfaces"] = dict.fromkeys(after["surfaces"])
    cleared = [{**override, "levels": {}} for override in after["overrides"]]
    shared_daemon.call("PATCH", "/v1/settings", {**original, "overrides": cleared})
    if rules := shared_daemon.call("GET", "/v1/rules")["rules"]:
        shared_daemon.call("POST", "/v1/rules/remove", {"ids": [rule["id"] for rule in rules]})
    for entry in shared_daemon.call("GET", "/v1/names")["names"]:
        shared_daemon.call("DELETE", f"/v1/names/{entry['id']}")


@pytest.fixture
def unmerged(daemon):
    """For a test that needs each copy of a line on the screen."""
    daemon.call("PATCH", "/v1/settings", {"levels": {"repeat": 0}})


@pytest.fixture
def chromium(shared_chromium, daemon):
    yield shared_chromium
    shared_chromium.close_pages()
    shared_chromium.context.clear_cookies()
    shared_chromium.store({"paused": False})


@pytest.fixture
def elsewhere(chromium, daemon, spare_port):
    """Points the extension at the spare port, and gives that port."""
    chromium.use_port(spare_port)
    yield spare_port
    chromium.close_pages()
    chromium.use_port(daemon.port)


@pytest.fixture
def go_between(daemon, elsewhere):
    with GoBetween(elsewhere, daemon.port) as server:
        yield server


@pytest.fixture
def hasty_site(chromium):
    """The replica, with the extension's real deadline."""
    replica = Replica(chromium.context.new_page())
    yield replica
    assert replica.errors == []


@pytest.fixture
def site(hasty_site):
    hasty_site.add_script("no-deadline.js")
    return hasty_site
