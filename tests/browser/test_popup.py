import json

from playwright.sync_api import expect

from tests.support.browser.content import UPLOADER, Comment, Named
from tests.support.browser.lines import HARMLESS, INSULTS, MIXED
from tests.support.browser.own_pages import add_name, open_options, press, undo
from tests.support.browser.replica import Line, Video
from tests.support.daemon import wait_for


def row(popup, category):
    return popup.locator(f"[data-category={category}]")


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


def test_each_scope_remembers_its_own_level(site, chromium, daemon):
    strict = {"scope": "uploader", "id": str(UPLOADER.id), "name": "", "levels": {"junk": 3}}
    daemon.call("PATCH", "/v1/settings", {"overrides": [strict]})
    site.watch(Video())
    popup = chromium.open_popup(over=site.page)
    junk = row(popup, "junk")
    expect(junk.get_by_role("radio", name="Strict")).to_be_checked()
    junk.get_by_role("switch").uncheck()
    wait_for(lambda: daemon.settings()["overrides"][0]["levels"] == {"junk": 0}, "the uploader's switch")

    popup.get_by_role("radio", name="Everywhere").check()
    junk.get_by_role("switch").uncheck()
    wait_for(lambda: daemon.settings()["levels"]["junk"] == 0, "the general switch")
    junk.get_by_role("switch").check()
    assert wait_for(lambda: daemon.settings()["levels"]["junk"], "the general level") == 2

    popup.get_by_role("radio", name=f"Uploader: {UPLOADER.name}").check()
    junk.get_by_role("switch").check()
    assert wait_for(lambda: daemon.settings()["overrides"][0]["levels"]["junk"], "the uploader's level") == 3
    popup.evaluate("localStorage.clear()")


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


def test_the_icon_says_off_again_after_a_restart_of_the_browser(site, chromium, daemon):
    daemon.call("PATCH", "/v1/settings", {"enabled": False})
    site.watch(Video())
    wait_for(lambda: chromium.badge(site.page) == "off", "the icon")
    site.page.goto(chromium.url("manifest.json"))
    site.page.evaluate("chrome.action.setBadgeText({ text: '' })")
    # A browser does not restart with an extension from its command line, so this raises the event.
    chromium.context.service_workers[-1].evaluate("chrome.runtime.onStartup.dispatch()")
    wait_for(lambda: chromium.badge(site.page) == "off", "the icon")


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
    popup.get_by_role("radio", name=f"Uploader: {UPLOADER.name}").check()
    expect(row(popup, "junk").get_by_role("switch")).not_to_be_checked()
    press(row(popup, "junk"), "Here the series’ level applies: Balanced")
    expect(row(popup, "junk").get_by_role("switch")).to_be_checked()
    popup.reload()
    expect(popup.get_by_role("radio", name="Series: 山顶日记")).to_be_checked()
    choices = popup.locator("#scopes .segments").bounding_box()
    press(popup, "Reset")
    expect(junk).to_be_visible()
    expect(popup.locator("#reset-scope")).to_be_hidden()
    assert popup.locator("#scopes .segments").bounding_box() == choices

    options = open_options(chromium, "overrides")
    options.get_by_role("group", name=UPLOADER.name).get_by_label("Junk").select_option(label="As usual")
    expect(junk).to_be_hidden()
    press(options, "Remove")
    expect(options.locator("#override-list li")).to_have_count(0)
    undo(options)
    assert [(each["id"], each["levels"]) for each in daemon.settings()["overrides"]] == [("4100", {"ad": 3})]


def test_surfaces_and_the_account_level_are_one_click_further_in(site, chromium, daemon):
    site.watch(Video(comments=[Comment(INSULTS[1]), Comment(HARMLESS[1])]))
    site.scroll_to_comments()
    danmaku = site.push(INSULTS[0])
    popup = chromium.open_popup(over=site.page)
    press(popup, "More ›")
    expect(popup.get_by_label("Spoilers: Comments")).to_be_disabled()
    expect(popup.get_by_label("Repeats: Comments")).to_have_count(0)
    insults = popup.get_by_label("Insults: Comments")
    insults.select_option(label="Off")
    popup.get_by_label("Fights: Comments").select_option(label="Off")
    popup.get_by_label("My rules: Comments").select_option(label="Off")
    expect(site.comments()).to_have_text([INSULTS[1], HARMLESS[1]])
    expect(danmaku).to_be_hidden()

    popup.get_by_label("Fold comments by account level").select_option(label="Below LV3")
    expect(popup.locator("#author-level-hint")).to_contain_text("Folds nothing")
    assert daemon.settings()["min_author_level"] == 3

    press(popup, "‹ Back")
    press(row(popup, "abuse"), "Comments: Off")
    insults.select_option(label="(Balanced)")
    expect(site.comments()).to_have_text([HARMLESS[1]])
    assert daemon.settings()["surfaces"]["comment"] == {"quarrel": 0, "rule": 0}


def test_merged_copies_are_counted_apart_and_their_levels_explained(site, chromium):
    site.watch(Video(INSULTS[0], *(Line("山顶的日出真美", time=second) for second in range(5))))
    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#merged-count")).to_have_text("4 merged")
    expect(popup.locator("#hidden-count")).to_have_text("1")
    expect(row(popup, "repeat").locator(".count")).to_have_text("4")
    wait_for(lambda: chromium.tooltip(site.page) == "LocalGuard: 1 hidden, 4 merged", "the tooltip")
    assert chromium.badge(site.page) == "1"

    popup.bring_to_front()
    row(popup, "repeat").get_by_role("radio", name="Gentle").check()
    expect(row(popup, "repeat")).to_contain_text("Shows three copies")
    expect(popup.locator("#merged-count")).to_have_text("2 merged")
    row(popup, "density").get_by_role("switch").check()
    expect(row(popup, "density")).to_contain_text("About 35 lines")
    assert popup.locator("#categories").evaluate("(list) => list.scrollHeight <= list.clientHeight")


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
