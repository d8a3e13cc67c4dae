import json

from playwright.sync_api import expect

from tests.support.browser.content import UPLOADER, Comment, Named
from tests.support.browser.lines import HARMLESS, INSULTS, JUNK, MIXED
from tests.support.browser.own_pages import add_name, open_options, press, undo
from tests.support.browser.replica import Line, Video
from tests.support.daemon import wait_for


def row(popup, category):
    return popup.locator(f"[data-category={category}]")


def reload_player(popup):
    popup.get_by_role("button", name="Reload player").click()
    expect(popup.locator("#notice")).to_be_hidden()


def test_it_shows_the_daemons_categories_and_levels(chromium, daemon):
    add_name(daemon, "星野")
    levels = daemon.settings()["levels"]
    popup = chromium.open_popup()

    expect(popup.locator("#state")).to_have_text("Filtering")
    expect(popup.locator("#no-video")).to_be_visible()
    expect(popup.locator("[data-category]")).to_have_count(len(levels))
    for category, level in levels.items():
        expect(row(popup, category).get_by_role("switch")).to_be_checked(checked=level > 0)
        shows_level = level > 0 and category != "rule"
        expect(row(popup, category).get_by_role("radio", checked=True)).to_have_count(int(shows_level))
        expect(row(popup, category).locator(".hint:visible")).not_to_be_empty()


def test_from_the_toolbar_it_reports_on_the_tab_beneath(site, chromium):
    site.watch(Video(*MIXED))
    popup = chromium.open_toolbar_popup(over=site.page)
    assert popup.evaluate("(view) => view.document.querySelector('#hidden-count').textContent") == "6"
    popup.evaluate("(view) => view.close()")


def test_a_level_is_kept_by_the_daemon_and_survives_its_switch(chromium, daemon):
    ads = row(chromium.open_popup(), "ad")
    for step, level in [
        (ads.get_by_role("radio", name="Strict").check, 3),
        (ads.get_by_role("switch").uncheck, 0),
        (ads.get_by_role("switch").check, 3),
        (ads.get_by_role("radio", name="Balanced").check, 2),
    ]:
        step()
        wait_for(lambda level=level: daemon.settings()["levels"]["ad"] == level, f"level {level}")
        expect(ads.locator(":checked[type=radio]")).to_have_count(int(level > 0))


def test_counts_follow_the_video_in_the_player(site, chromium):
    site.watch(Video("nmsl", "泪目", "前排", Line("2023.5.1打卡", time=200)))
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#hidden-count")).to_have_text("3")
    expect(popup.locator("#total-count")).to_have_text("4 loaded")
    expect(row(popup, "abuse").locator(".count")).to_have_text("1")
    expect(row(popup, "junk").locator(".count")).to_have_text("2")
    expect(popup.locator("#notice")).to_be_hidden()

    for _ in range(10):
        site.page.evaluate("hoverOver", site.host(Video(*MIXED)).cid)
        assert site.loaded("preview") == HARMLESS
    site.push("up主是傻逼")
    expect(popup.locator("#hidden-count")).to_have_text("4")
    expect(popup.locator("#total-count")).to_have_text("4 loaded")

    site.page.evaluate("navigateTo", site.host(Video("前排", "泪目")).cid)
    expect(popup.locator("#total-count")).to_have_text("2 loaded")
    expect(popup.locator("#hidden-count")).to_have_text("1")


def test_a_switch_turned_on_acts_at_once_and_off_again_needs_no_reload(site, chromium, daemon):
    daemon.call("PATCH", "/v1/settings", {"levels": {"junk": 0}})
    site.watch(Video("泪目", *JUNK))
    expect(site.on_screen()).to_have_text(["泪目", *JUNK])
    popup = chromium.open_popup(over=site.page)
    site.requests.clear()

    row(popup, "junk").get_by_role("switch").check()
    expect(site.on_screen()).to_have_text(["泪目"])
    expect(popup.locator("#hidden-count")).to_have_text("2")

    row(popup, "junk").get_by_role("switch").uncheck()
    expect(site.on_screen()).to_have_text(["泪目", *JUNK])
    expect(popup.locator("#hidden-count")).to_have_text("0")
    expect(popup.locator("#notice")).to_be_hidden()
    assert site.requests == []


def test_a_switch_turned_off_brings_cut_lines_back_with_one_click(site, chromium):
    site.watch(Video("泪目", "nmsl", *JUNK))
    popup = chromium.open_popup(over=site.page)

    row(popup, "junk").get_by_role("switch").uncheck()
    expect(popup.locator("#notice")).to_contain_text("brings 2 of them back")
    assert popup.locator("body").bounding_box()["height"] <= 600, "taller than a popup may be"
    reload_player(popup)
    expect(site.on_screen()).to_have_text(["泪目", *JUNK])
    expect(popup.locator("#hidden-count")).to_have_text("1")


def test_the_master_switch_pauses_and_resumes_everything(site, chromium):
    site.watch(Video(*MIXED))
    pushed = site.push(INSULTS[0])
    popup = chromium.open_popup(over=site.page)
    master = popup.get_by_role("switch", name="Filter danmaku")

    master.uncheck()
    expect(popup.locator("#state")).to_have_text("Paused")
    expect(pushed).to_be_visible()
    reload_player(popup)
    expect(site.on_screen()).to_have_text(MIXED)

    master.check()
    expect(site.on_screen()).to_have_text(HARMLESS)


def test_a_category_that_text_cannot_show_takes_one_click_to_turn_on(site, chromium, daemon):
    daemon.call("PATCH", "/v1/settings", {"levels": {"flood": 0}})
    site.watch(Video(*(Line("泪目", time=second, sender="ab12") for second in range(8))))
    assert len(site.loaded()) == 8
    popup = chromium.open_popup(over=site.page)

    row(popup, "flood").get_by_role("radio", name="Balanced").check()
    expect(popup.locator("#notice")).to_contain_text("hides 6 more")
    reload_player(popup)
    expect(row(popup, "flood").locator(".count")).to_have_text("6")
    assert len(site.loaded()) == 2


def test_settings_changed_elsewhere_reach_an_open_page(site, daemon):
    site.watch(Video())
    junk = site.push("前排")
    expect(site.push("泪目")).to_be_visible()
    expect(junk).to_be_hidden()

    daemon.call("PATCH", "/v1/settings", {"levels": {"junk": 0}})
    site.push("哈哈哈哈")
    expect(junk).to_be_visible()


def test_the_port_can_be_changed(chromium, daemon, elsewhere):
    popup = chromium.open_popup()
    expect(popup.locator("#state")).to_have_text("Not running")
    expect(popup.get_by_label("Port")).to_have_value(str(elsewhere))

    popup.get_by_label("Port").fill(str(daemon.port))
    popup.get_by_role("button", name="Save").click()
    expect(popup.locator("#state")).to_have_text("Filtering")

    popup.close()
    chromium.stop_worker()
    expect(chromium.open_popup().get_by_label("Port")).to_have_value(str(daemon.port))


def test_it_counts_every_surface_as_the_toolbar_icon_does(site, chromium):
    site.watch(Video(*MIXED, comments=[Comment("up主是傻逼"), Comment("拍得真好看")]))
    site.scroll_to_comments()
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#surface-counts")).to_have_text("6 danmaku · 1 comment")
    expect(popup.locator("#hidden-count")).to_have_text("7")
    wait_for(lambda: chromium.badge(site.page) == "7", "the icon's count")

    site.enter(in_frame=True).evaluate("(text) => room.say({ text })", INSULTS[1])
    expect(popup.locator("#hidden-count")).to_have_text("1")
    wait_for(lambda: chromium.badge(site.page) == "1", "the room's count")


def test_the_shortcut_pauses_and_resumes_and_the_icon_says_so(site, chromium, daemon):
    site.watch(Video())
    insult = site.push(INSULTS[0])
    general = open_options(chromium, "general")
    expect(general.locator("#shortcut")).to_contain_text("Alt+Shift+G")
    general.close()

    for enabled, badge in [(False, "off"), (True, "1")]:
        # A browser's own shortcuts are out of a driver's reach, so this raises their event.
        chromium.context.service_workers[-1].evaluate("chrome.commands.onCommand.dispatch('toggle-pause')")
        wait_for(lambda badge=badge: chromium.badge(site.page) == badge, f"the icon to say {badge}")
        expect(insult).to_be_visible(visible=not enabled)
        assert daemon.settings()["enabled"] == enabled


def test_an_uploader_and_a_series_get_levels_of_their_own(site, chromium, daemon):
    site.watch(Video(series=Named(77, "山顶日记")))
    junk = site.push("前排")
    popup = chromium.open_popup(over=site.page)

    popup.get_by_role("radio", name=f"Uploader: {UPLOADER.name}").check()
    row(popup, "junk").get_by_role("switch").uncheck()
    row(popup, "ad").get_by_role("radio", name="Strict").check()
    expect(junk).to_be_visible()
    expect(popup.locator(".own:visible")).to_have_count(2)
    assert daemon.settings()["levels"]["junk"] == 2

    popup.get_by_role("radio", name="Series: 山顶日记").check()
    row(popup, "junk").get_by_role("switch").check()
    expect(junk).to_be_hidden()
    popup.reload()
    expect(popup.get_by_role("radio", name="Series: 山顶日记")).to_be_checked()
    press(popup, "Reset")
    expect(junk).to_be_visible()

    options = open_options(chromium, "overrides")
    options.get_by_role("group", name=UPLOADER.name).get_by_label("Junk").select_option(label="As usual")
    expect(junk).to_be_hidden()
    press(options, "Remove")
    expect(options.locator("#override-list li")).to_have_count(0)
    undo(options)
    assert [(each["id"], each["levels"]) for each in daemon.settings()["overrides"]] == [("4100", {"ad": 3})]


def test_a_changed_site_is_reported_without_any_text(site, chromium):
    video = site.watch(Video("泪目"))
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#total-count")).to_have_text("1 loaded")
    expect(popup.locator("#site-changed")).to_be_hidden()

    redesigned = '<new-comment><a href="//space.bilibili.com/5150">小纸</a>拍得真好看</new-comment>' * 5
    site.page.locator("#commentapp").evaluate("(area, markup) => area.setHTMLUnsafe(markup)", redesigned)
    expect(popup.locator("#site-changed")).to_contain_text("can’t see this page’s comments")
    press(popup, "Diagnostic report")
    expect(popup.locator("pre")).to_contain_text("new-comment")
    report = popup.locator("pre").inner_text()
    assert report.isascii() and "5150" not in report and str(video.cid) not in report
    assert json.loads(report)["frames"][0]["unseen"] == ["comment"]
    press(popup, "Copy")
    expect(popup.locator("#copy-report")).to_have_text("Copied")
