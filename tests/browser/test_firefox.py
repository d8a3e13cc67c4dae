"""The status page's download in Firefox: each surface once, and what only Firefox does."""

import os

import pytest

from tests.support.browser import proxy as replica_proxy
from tests.support.browser.content import Comment, Room, Video
from tests.support.browser.firefox import BINARY, launch
from tests.support.browser.hosting import ORIGIN
from tests.support.browser.lines import HARMLESS, INSULTS, MIXED, UNWANTED
from tests.support.daemon import wait_for

pytestmark = pytest.mark.skipif(not BINARY and not os.environ.get("CI"), reason="Firefox is not installed")

INSULT, KIND = INSULTS[1], HARMLESS[1]
RECEIVED = "probe.drawable(player)"
SHOW_AND_LOOK = """Promise.all(arguments[0].map((text) => player.show({ text })))
    .then((nodes) => nodes.map((node) => getComputedStyle(node).visibility))"""
ON_SCREEN = ".bili-danmaku-x-show"


def everywhere(selector):
    """An expression for the visible matches, through open shadow roots too."""
    return f"""(function within(root) {{
        const all = root ? [...root.querySelectorAll("*")] : [];
        return all.flatMap((it) => [it, ...within(it.shadowRoot)]);
    }})(document).filter(
        (it) => it.matches("{selector}") && it.checkVisibility({{ visibilityProperty: true }}))"""


def texts(selector):
    return f"{everywhere(selector)}.map((it) => it.textContent)"


def watch(firefox, proxy, video):
    proxy.hosting.add(video)
    return firefox.open(f"{ORIGIN}/video/av{video.cid}")


def open_popup(firefox):
    return firefox.open(f"{firefox.origin}/ui/popup/popup.html")


@pytest.fixture(scope="module")
def proxy():
    with replica_proxy.serve() as proxy:
        yield proxy


@pytest.fixture(scope="module")
def shared_firefox(tmp_path_factory, proxy, shared_daemon):
    assert BINARY, "CI needs Firefox"
    with launch(tmp_path_factory.mktemp("firefox"), proxy.server_port, shared_daemon) as firefox:
        yield firefox


@pytest.fixture
def unpaired(shared_firefox, daemon):
    yield shared_firefox
    errors = shared_firefox.take_errors()
    shared_firefox.close_tabs()
    assert errors == []


@pytest.fixture
def firefox(unpaired, daemon):
    """Paired, also for a test that runs alone."""
    if not is_paired(unpaired, daemon):
        open_popup(unpaired)
        [request] = wait_for(lambda: daemon.call("GET", "/v1/clients")["waiting"], "a pairing request")
        daemon.call("POST", f"/v1/waiting/{request['code']}", {"allow": True})
        unpaired.expect(texts("#state"), ["Filtering"])
    return unpaired


def is_paired(firefox, daemon):
    return firefox.origin in [client["name"] for client in daemon.call("GET", "/v1/clients")["clients"]]


def test_pairing_takes_the_allow_click(unpaired, proxy, daemon):
    for client in daemon.call("GET", "/v1/clients")["clients"]:
        if client["name"] == unpaired.origin:
            daemon.call("DELETE", f"/v1/clients/{client['id']}")
    watch(unpaired, proxy, Video(*MIXED))
    unpaired.expect(RECEIVED, MIXED)
    popup = open_popup(unpaired)
    unpaired.expect(texts("#state"), ["Not paired"])
    code = unpaired.evaluate(texts("#trouble-detail"))

    unpaired.open(daemon.call("POST", "/v1/page-link", {})["url"])
    unpaired.expect(texts("#waiting strong"), code)
    assert unpaired.evaluate(f"{everywhere('[download], #folder')}.map((it) => it.href)") == [
        f"{daemon.url}/localguard-firefox.zip"
    ]
    assert not is_paired(unpaired, daemon)
    unpaired.click("#waiting .primary")
    wait_for(lambda: is_paired(unpaired, daemon), "the token to be collected")
    unpaired.switch_to(popup)
    unpaired.expect(texts("#state"), ["Filtering"])


def test_danmaku_are_withheld_from_the_player_and_cut_from_other_replies(firefox, proxy):
    firefox.close_tabs()
    firefox.stop_background()
    watch(firefox, proxy, Video(*MIXED))
    firefox.expect(RECEIVED, HARMLESS)
    firefox.expect(f"{texts(ON_SCREEN)}.sort()", sorted(HARMLESS))
    assert firefox.evaluate("player.lines.length") == len(MIXED)

    video = Video(*MIXED)
    proxy.hosting.add(video)
    fetched = "fetch(arguments[0]).then((reply) => reply.arrayBuffer()).then(probe.texts)"
    assert firefox.evaluate(fetched, video.url()) == HARMLESS


def test_danmaku_elements_are_hidden_and_come_back(firefox, proxy, daemon):
    video = watch(firefox, proxy, Video())
    firefox.expect(RECEIVED, [])
    assert firefox.evaluate(SHOW_AND_LOOK, [INSULT, KIND]) == ["hidden", "hidden"]
    firefox.expect("document.querySelector('[data-localguard=hidden]')?.textContent", INSULT)
    firefox.expect(texts(ON_SCREEN), [KIND])

    open_popup(firefox)
    firefox.click("#enabled")
    firefox.expect(texts("#state"), ["Paused"])
    firefox.switch_to(video)
    firefox.expect(texts(ON_SCREEN), [INSULT, KIND])


def test_comments_fold_open_and_take_a_correction(firefox, proxy):
    watch(firefox, proxy, Video(comments=[Comment(INSULT), Comment(KIND, replies=[Comment(INSULTS[2])])]))
    firefox.evaluate("document.querySelector('bili-comments').scrollIntoView()")
    folds = everywhere("[data-localguard-widget=fold]")
    firefox.expect(f"{folds}.length", 2)
    firefox.expect(texts("#contents"), [KIND])

    assert firefox.click_widget(f"{folds}[0]") == "Folded: Insults Show"
    firefox.expect(texts("#contents"), [INSULT, KIND])

    firefox.evaluate("scrollTo(0, document.body.scrollHeight)")
    firefox.hover(f"{everywhere('#contents')}[1]")
    firefox.click_widget(f"{everywhere('[data-localguard-widget=picker]')}[0]")
    panel = f"{everywhere('[data-localguard-widget=panel]')}[0]"
    assert firefox.click_widget(panel) == "Hide lines like this"
    firefox.expect(texts("#contents"), [INSULT])


def test_a_live_line_leaves_the_list_and_the_overlay(firefox, proxy):
    room = Room()
    proxy.hosting.add(room)
    firefox.open(f"https://live.bilibili.com/{room.id}")
    firefox.evaluate("arguments[0].forEach((text) => room.say({ text }))", ["主播是傻逼", KIND])
    firefox.expect("document.querySelectorAll('[data-localguard]').length", 2)
    firefox.expect(texts(f".danmaku-item-right, {ON_SCREEN}"), [KIND, KIND])


def test_the_extensions_own_pages_work(firefox, proxy):
    assert firefox.manifest_warnings() == []
    assert firefox.first_run_url == f"{firefox.origin}/ui/guide/guide.html#installed"
    guide = firefox.open(firefox.first_run_url)
    firefox.click("#begin")
    firefox.expect(texts("#state"), ["Filtering"])

    watch(firefox, proxy, Video(*MIXED))
    firefox.expect(RECEIVED, HARMLESS)
    firefox.switch_to(guide, show=False)
    firefox.evaluate("browser.action.openPopup()")
    popup = "browser.extension.getViews({ type: 'popup' })[0]?.document"
    firefox.expect(f"{popup}?.querySelector('#hidden-count')?.textContent", str(len(UNWANTED)))
    firefox.evaluate(f"{popup}.querySelector('#see-hidden').click()")
    firefox.wait_until(f"!{popup}")

    firefox.switch_to(firefox.tabs()[-1])
    firefox.expect(f"{texts('[data-view=hidden] li .text')}.sort()", sorted(UNWANTED))
    for view in ("visible", "rules", "names", "lists", "corrections", "overrides", "general"):
        firefox.click(f"nav [href='#{view}']")
        firefox.expect(f"{everywhere('[data-view]')}.map((it) => it.dataset.view)", [view])


def test_access_that_was_taken_away_is_asked_for_again(firefox, proxy):
    popup = open_popup(firefox)
    firefox.expect(texts("#state"), ["Filtering"])
    assert firefox.evaluate(texts("#no-access")) == []
    firefox.evaluate(
        "browser.permissions.getAll().then(({ origins }) => browser.permissions.remove({ origins }))"
    )
    watch(firefox, proxy, Video(*MIXED))
    firefox.expect(RECEIVED, MIXED)

    firefox.switch_to(popup)
    before = firefox.tabs()
    firefox.click("#no-access button")
    [guide] = wait_for(lambda: set(firefox.tabs()) - set(before), "the guide")
    firefox.switch_to(guide)
    firefox.expect(texts("#state"), ["Filtering"])
    firefox.click("#no-access button")
    firefox.expect(texts("#no-access"), [])
    watch(firefox, proxy, Video(*MIXED))
    firefox.expect(RECEIVED, HARMLESS)


def test_other_hosts_and_ports_end_at_the_proxy(unpaired, proxy):
    """Both addresses are the test's own, in case they do not."""
    targets = [f"http://{host}:{proxy.server_port}/" for host in ("127.0.0.1", "localhost")]
    for target in targets:
        unpaired.open(target)
    # A direct request would name only the path.
    assert set(targets) <= set(proxy.refused)
