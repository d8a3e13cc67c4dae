import pytest
from playwright.sync_api import expect

from tests.support.browser.chromium import PINNED_ID, launch
from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.own_pages import without_manifest_key
from tests.support.browser.replica import Replica, Video
from tests.support.daemon import wait_for


@pytest.fixture
def unpinned(playwright, daemon, tmp_path):
    """A second browser, whose copy of the extension has no key and so another id."""
    with launch(playwright, [daemon.port], without_manifest_key(tmp_path, "key")) as chromium:
        yield chromium


def shown_code(popup):
    expect(popup.get_by_role("heading", name="Allow this browser")).to_be_visible()
    return popup.locator("#trouble-detail").inner_text()


def waiting_codes(daemon):
    return [request["code"] for request in daemon.call("GET", "/v1/clients")["waiting"]]


def test_the_pinned_extension_replaces_an_unknown_token_by_itself(site, chromium, daemon):
    assert chromium.extension_id == PINNED_ID
    chromium.store({f"pairing:{daemon.port}": {"token": "from-an-earlier-install"}})
    chromium.stop_worker()

    site.watch(Video(*MIXED))
    assert site.loaded() == HARMLESS
    assert chromium.token(daemon.port) not in (None, "from-an-earlier-install")


def test_another_id_waits_for_allow_and_does_not_insist_after_deny(unpinned, daemon):
    site = Replica(unpinned.context.new_page())
    site.add_script("no-deadline.js")
    site.watch(Video(*MIXED))
    assert site.loaded() == MIXED

    popup = unpinned.open_popup()
    expect(popup.locator("#state")).to_have_text("Not paired")
    status_page = unpinned.context.new_page()
    status_page.goto(daemon.call("POST", "/v1/page-link", {})["url"])
    expect(status_page.locator("#waiting strong")).to_have_text(shown_code(popup))
    status_page.get_by_role("button", name="Deny").click()
    expect(popup.locator("#trouble-title")).to_have_text("Pairing was declined")

    unpinned.stop_worker()
    site.watch(Video(*MIXED))
    assert site.loaded() == MIXED
    assert waiting_codes(daemon) == []

    popup.bring_to_front()
    popup.get_by_role("button", name="Pair again").click()
    expect(status_page.locator("#waiting strong")).to_have_text(shown_code(popup))
    popup.close()
    status_page.bring_to_front()
    status_page.get_by_role("button", name="Allow").click()
    wait_for(lambda: unpinned.token(daemon.port), "the worker to collect its token without the popup")
    site.watch(Video(*MIXED))
    assert site.loaded() == HARMLESS


def test_a_revoked_extension_asks_again_and_a_restart_keeps_its_code(unpinned, daemon):
    popup = unpinned.open_popup()
    daemon.call("POST", f"/v1/waiting/{shown_code(popup)}", {"allow": True})
    expect(popup.locator("#state")).to_have_text("Filtering")
    for client in daemon.call("GET", "/v1/clients")["clients"]:
        if unpinned.extension_id in client["name"]:
            daemon.call("DELETE", f"/v1/clients/{client['id']}")

    code = shown_code(popup)
    popup.close()
    unpinned.stop_worker()
    # On Windows the advice names its Python.
    unpinned.context.add_init_script("Object.defineProperty(navigator, 'userAgent', { value: 'Windows' })")
    popup = unpinned.open_popup()
    assert shown_code(popup) == code
    expect(popup.locator("#trouble-advice")).to_contain_text(f"“py start.py open --port {daemon.port}”")
    daemon.call("POST", f"/v1/waiting/{code}", {"allow": True})
    expect(popup.locator("#state")).to_have_text("Filtering")


def test_an_expired_request_is_repeated_only_on_a_click(chromium, daemon):
    chromium.store({f"pairing:{daemon.port}": {"secret": "long-forgotten", "code": "4821"}})
    chromium.stop_worker()

    popup = chromium.open_popup()
    expect(popup.locator("#trouble-title")).to_have_text("The pairing request has expired")
    popup.reload()
    expect(popup.locator("#trouble-title")).to_have_text("The pairing request has expired")
    popup.get_by_role("button", name="Pair again").click()
    expect(popup.locator("#state")).to_have_text("Filtering")


def test_pairing_again_replaces_this_profiles_token(chromium, daemon):
    def pair_again():
        chromium.store({f"pairing:{daemon.port}": {}})
        chromium.stop_worker()
        popup = chromium.open_popup()
        expect(popup.locator("#state")).to_have_text("Filtering")
        popup.close()
        return {client["id"] for client in daemon.call("GET", "/v1/clients")["clients"]}

    first, second = pair_again(), pair_again()
    assert first - second == {max(first)} and len(second) == len(first)
