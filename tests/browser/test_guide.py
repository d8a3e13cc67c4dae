from playwright.sync_api import expect

from tests.support.browser.chromium import launch
from tests.support.browser.own_pages import in_chinese, press
from tests.support.daemon import wait_for

AS_RELEASED = """const manifest = chrome.runtime.getManifest();
chrome.runtime.getManifest = () => ({ ...manifest, homepage_url: 'https://example.org/localguard' });"""


def open_guide(chromium, url=None):
    guide = chromium.context.new_page()
    guide.goto(url or chromium.url("ui/guide/guide.html"))
    return guide


def test_installing_opens_a_guide_that_can_be_walked_by_keyboard(chromium, daemon):
    guide = open_guide(chromium, chromium.first_run_url)
    expect(guide.get_by_role("button", name="Get started")).to_be_focused()
    assert guide.locator("body").get_attribute("data-state") is None, "it asked before the viewer did"

    guide.keyboard.press("Enter")
    expect(guide.locator("#found")).to_be_visible()
    guide.keyboard.press("Tab")
    expect(guide.get_by_label("No, leave them")).to_be_focused()
    guide.keyboard.press("ArrowUp")
    wait_for(lambda: daemon.settings()["levels"]["spoiler"] == 2, "spoilers to be hidden")

    guide.keyboard.press("Tab")
    expect(guide.get_by_label("No, show them all")).to_be_focused()
    guide.keyboard.press("ArrowUp")
    wait_for(lambda: daemon.settings()["levels"]["density"] == 2, "crowds to be thinned")
    assert guide.locator("#before span").count() > 5 * guide.locator("#after span").count() > 0
    expect(guide.locator("#developer-mode")).to_be_visible()

    guide.keyboard.press("Tab")
    guide.keyboard.type("😀up主是傻逼")
    guide.keyboard.press("Enter")
    expect(guide.locator("#verdict strong")).to_have_text("Hidden")
    expect(guide.locator("#verdict .tag").first).to_have_text("Insults")
    expect(guide.locator("#verdict mark").last).to_contain_text("傻逼")


def test_its_samples_show_what_is_hidden_and_follow_the_spoiler_choice(chromium):
    guide = open_guide(chromium)
    for sample, verdict in [
        ("前面的是不是脑残", "Hidden"),
        ("卧槽这也太强了", "Shown"),
        ("前排打卡", "Hidden"),
    ]:
        press(guide, sample)
        expect(guide.locator("#verdict")).to_contain_text(f"{verdict}{sample}")

    press(guide, "剧透一下，凶手就是管家")
    expect(guide.locator("#verdict")).to_contain_text("Shown剧透")
    guide.get_by_label("Yes, hide spoilers").check()
    expect(guide.locator("#verdict .tag")).to_have_text("Spoilers")
    guide.get_by_label("No, leave them").check()
    expect(guide.locator("#verdict")).to_contain_text("Shown剧透")


def test_without_a_daemon_it_says_how_to_get_one_and_then_finds_it(chromium, daemon, elsewhere):
    guide = open_guide(chromium)
    expect(guide.locator("#from-source")).to_be_visible()
    expect(guide.locator("#download")).to_be_hidden()
    guide.add_init_script(AS_RELEASED)
    guide.reload()
    download = guide.get_by_role("link", name="Download the installer")
    expect(download).to_have_attribute("href", "https://example.org/localguard/releases/latest")
    expect(guide.locator("#trouble-detail")).to_have_text(f"python3 start.py serve --port {elsewhere}")
    expect(guide.get_by_label("Yes, hide spoilers")).to_be_disabled()

    guide.get_by_label("Port").fill(str(daemon.port))
    guide.keyboard.press("Enter")
    expect(guide.locator("#found")).to_be_visible()
    expect(guide.locator("#how-to-get")).to_be_hidden()


def test_it_speaks_chinese_and_leads_to_the_import(playwright, daemon, tmp_path):
    with launch(playwright, [daemon.port], in_chinese(tmp_path)) as chromium:
        page = open_guide(chromium, chromium.first_run_url)
        press(page, "开始设置")
        press(page, "前排打卡")
        expect(page.locator("#verdict")).to_contain_text("会屏蔽前排打卡灌水")
        page.get_by_role("link", name="导入已有的屏蔽列表").click()
        expect(page.locator("#view-title")).to_have_text("导入与导出")
        expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="隐私声明").click()
        expect(opened.value.locator(":target h1")).to_have_text("LocalGuard 隐私声明")
