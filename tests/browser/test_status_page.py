import pytest
from playwright.sync_api import expect

from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.support.browser.scripted_opinions import opinion
from tests.support.daemon import TIMEOUT_SECONDS, Daemon
from tests.support.desktop import linux_only

MARKUP = '<img src="x" onerror="document.title = 1"><b>nmsl</b>'


def test_the_popups_link_unlocks_the_page_once_and_a_tried_line_stays_text(chromium, daemon):
    popup = chromium.open_popup()
    with chromium.context.expect_page() as opened:
        popup.get_by_role("button", name="Status page").click()
    page = opened.value

    page.get_by_label("Try a line").fill(MARKUP)
    page.get_by_label("Try a line").press("Enter")
    expect(page.locator("#verdict")).to_contain_text(MARKUP)
    expect(page.locator("#verdict").locator("img, b")).to_have_count(0)
    expect(page).to_have_title("LocalGuard")

    # The page takes the link out of the address bar, but its navigation entry keeps it.
    link = page.evaluate("performance.getEntriesByType('navigation')[0].name")
    assert link.startswith(f"{daemon.url}/#link=")
    latecomer = chromium.context.new_page()
    with latecomer.expect_response("**/v1/visit") as visit:
        latecomer.goto(link)
    assert visit.value.status == 403
    expect(latecomer.locator("#locked")).to_be_visible()
    expect(latecomer.get_by_label("Try a line")).to_be_hidden()


@pytest.fixture
def page(chromium, daemon):
    opened = chromium.context.new_page()
    opened.goto(daemon.call("POST", "/v1/page-link")["url"])
    return opened


def draw(page, text, *opinions):
    """The daemon's answer is given here, so that the test does not hang on what the model reads."""
    answer = {"text": text, "opinions": [opinion(text, *parts) for parts in opinions]}
    page.route("**/v1/opinions", lambda route: route.fulfill(json=answer))
    page.get_by_label("Try a line").fill(text)
    with page.expect_request("**/v1/opinions") as asked:
        page.get_by_label("Try a line").press("Enter")
    assert asked.value.post_data_json == {"text": text}
    expect(page.locator("#verdict")).to_contain_text(text)


def brackets(page):
    """Each bracket's label, with the words under it."""
    return page.locator(".drawing").evaluate(
        """(drawing) => {
            const found = [], open = [];
            for (const piece of drawing.children) {
                piece.querySelectorAll('.lane').forEach((cell, lane) => {
                    if (cell.matches('.first')) found.push(open[lane] = [cell.textContent, '']);
                    if (open[lane]) open[lane][1] += piece.querySelector('.words').textContent;
                    if (cell.matches('.last')) open[lane] = null;
                });
            }
            return found.map((bracket) => bracket.join(' | ')).sort();
        }"""
    )


def test_opinions_that_share_and_overlap_words_are_drawn_apart_and_named_in_words(page):
    text = "👨‍👩‍👧𠮷我嫌<b>星野太吵，却爱她的歌👍🏽"
    draw(
        page,
        text,
        ("我", "<b>星野", "嫌<b>星野太吵", "negative"),
        ("我", "她的歌", "爱", "positive"),
        (None, None, "👍", "neutral"),
    )
    assert "".join(page.locator(".words").all_text_contents()) == text
    assert brackets(page) == [
        "1Holder | 我",
        "1Target | <b>星野",
        "1− Negative | 嫌<b>星野太吵",
        "2+ Positive | 爱",
        "2Holder | 我",
        "2Target | 她的歌",
        "3= Neutral | 👍🏽",
    ]
    expect(page.locator("#opinions li").nth(1).locator("> *")).to_have_text(
        ["2+ Positive", "Holder 我", "Target 她的歌", "Expression 爱"]
    )


def test_a_long_text_wraps_in_a_narrow_window(page):
    page.set_viewport_size({"width": 360, "height": 700})
    complaint = "much too long and " * 8 + "慢" * 40
    draw(page, f"The intro is {complaint}{'x' * 80}", (None, "The intro", complaint, "negative"))
    assert brackets(page) == ["1Target | The intro", f"1− Negative | {complaint}"]
    assert page.locator(".drawing").evaluate("(it) => it.scrollWidth <= it.clientWidth")


def test_no_opinion_and_a_failure_are_told_apart_and_leave_no_old_drawing(page):
    draw(page, "真好看", (None, None, "好看", "positive"))
    draw(page, "前方高能")
    expect(page.locator("#opinions")).to_contain_text("No opinion was found")
    expect(page.locator(".drawing")).to_have_count(0)

    page.route("**/v1/opinions", lambda route: route.fulfill(status=500, json={}))
    page.get_by_label("Try a line").press("Enter")
    expect(page.locator("#opinions")).to_contain_text("could not be read")
    expect(page.locator("#verdict")).to_contain_text("前方高能")


def test_two_clicks_on_revoke_revoke_one_client(page, daemon):
    def names():
        return [client["name"] for client in daemon.call("GET", "/v1/clients")["clients"]]

    tokens = Tokens(Store(daemon.home))
    for name in ("<b>first", "second", "third"):
        tokens.issue("client", name)
    page.reload()
    before, row = names(), page.locator("#clients li", has_text="<b>first")
    row.get_by_role("button").scroll_into_view_if_needed()
    box = row.get_by_role("button").bounding_box()
    for _ in range(2):
        page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(row).to_contain_text("Revoked")
    expect(page.locator("#clients [aria-busy]")).to_have_count(0)
    assert names() == [name for name in before if name != "<b>first"]


def test_a_healthy_daemon_names_its_provider_and_no_problem(page, daemon):
    provider = daemon.call("GET", "/v1/status")["device"]["provider"]
    expect(page.locator("#device p")).to_have_attribute("title", provider)
    expect(page.locator("#device")).not_to_contain_text("CUDA")
    expect(page.locator("#problems")).to_be_hidden()


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (
            "en",
            ["on the CPU", "failed (CUDA)", "The model for opinions is damaged", "Hidden messages, Sniping"],
        ),
        ("zh-CN", ["使用 CPU", "（CUDA）出错", "观点分析模型已损坏", "藏头诗、恶评"]),
    ],
)
def test_what_is_amiss_is_named_with_its_cause(page, daemon, language, sentences):
    status = daemon.call("GET", "/v1/status")
    status["device"] |= {"name": "cpu", "reason": "cuda_failed", "message": "Out of <b>memory</b>"}
    for model in status["models"][2:]:
        model |= {"state": "failed", "problem": f"{model['name']}.onnx is cut short"}
    status |= {"categories_off": ["acrostic", "negativity"], "set_aside": ["/数据/damaged-1.sqlite3"]}
    page.route("**/v1/status", lambda route: route.fulfill(json=status))
    page.set_extra_http_headers({"Accept-Language": language})
    expect(page.locator("#unlocked")).to_be_visible()
    page.reload()

    expect(page.locator("#device")).to_contain_text(sentences[0])
    causes = ["Out of <b>memory</b>", "opinions.onnx is cut short", "/数据/damaged-1.sqlite3"]
    for words in [*sentences[1:], *causes]:
        expect(page.locator("#problems")).to_contain_text(words)


@linux_only
def test_autostart_is_switched_a_refusal_is_shown_and_the_daemon_quits(
    chromium, spare_port, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "autostart").write_text("A file, where a folder should be")
    with Daemon(tmp_path / "data", spare_port) as daemon:
        page = chromium.context.new_page()
        page.goto(daemon.call("POST", "/v1/page-link")["url"])
        switch = page.get_by_label("when I log in")
        switch.click()
        expect(page.get_by_role("alert")).to_be_visible()
        expect(switch).not_to_be_checked()

        (tmp_path / "autostart").unlink()
        switch.click()
        expect(page.get_by_role("alert")).to_be_hidden()
        page.reload()
        expect(switch).to_be_checked()

        process = daemon.process
        page.get_by_role("button", name="Quit LocalGuard").click()
        expect(page.locator("#state")).to_contain_text("Not running")
        assert process.wait(TIMEOUT_SECONDS) == 0
