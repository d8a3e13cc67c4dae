import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.replica import Replica
from tests.daemon import PATIENCE_SECONDS, Daemon, free_port

expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)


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
    if shared_daemon.settings() != before:
        shared_daemon.call("PATCH", "/v1/settings", {key: before[key] for key in ("enabled", "levels")})


@pytest.fixture
def chromium(shared_chromium, daemon):
    yield shared_chromium
    shared_chromium.close_pages()


@pytest.fixture
def elsewhere(chromium, daemon, spare_port):
    """Points the extension at the spare port, and gives that port."""
    chromium.use_port(spare_port)
    yield spare_port
    chromium.close_pages()
    chromium.use_port(daemon.port)


@pytest.fixture
def hasty_site(chromium):
    """The replica, with the extension's real deadline."""
    replica = Replica(chromium.context.new_page())
    yield replica
    assert replica.errors == []


@pytest.fixture
def site(hasty_site):
    hasty_site.add_script("patient.js")
    return hasty_site
