"""The short way that a large reply takes to the player."""

from tests.support.browser.chromium import launch
from tests.support.browser.lines import HARMLESS, INSULTS, MIXED
from tests.support.browser.own_pages import without_manifest_key
from tests.support.browser.replica import Line, Replica, Video
from tests.support.daemon import wait_for

FILLER = [HARMLESS[1]] * 1000


def play_without_verdicts(site, go_between):
    """The texts that the player gets while the daemon's answer stops short of its verdicts."""
    site.watch(Video(*(Line(text, time=500) for text in [*INSULTS, *FILLER])))
    go_between.verdicts_pass.clear()
    site.page.evaluate("player.seek(360)")
    return site.loaded()


def test_the_player_does_not_wait_for_the_verdicts_and_the_list_gets_them_all(site, chromium, go_between):
    assert play_without_verdicts(site, go_between) == FILLER
    assert chromium.ask_tab(site.page, "popup:hidden")["lines"] == []

    go_between.verdicts_pass.set()
    lines = wait_for(lambda: chromium.ask_tab(site.page, "popup:hidden")["lines"], "the verdicts")
    assert [(line["text"], line["cut"]) for line in lines] == [(text, True) for text in INSULTS]


def test_lines_that_were_cut_are_listed_even_if_the_answer_breaks_off(site, chromium, go_between):
    assert play_without_verdicts(site, go_between) == FILLER
    go_between.verdicts_to_lose = 1
    go_between.verdicts_pass.set()

    lines = wait_for(lambda: chromium.ask_tab(site.page, "popup:hidden")["lines"], "the second try")
    assert [(line["text"], line["cut"]) for line in lines] == [(text, True) for text in INSULTS]
    assert not chromium.ask_tab(site.page, "popup:report")["failed"]


def test_a_browser_whose_messages_are_json_is_sent_text(playwright, daemon, tmp_path):
    with launch(
        playwright, [daemon.port], without_manifest_key(tmp_path, "message_serialization")
    ) as chromium:
        site = Replica(chromium.context.new_page())
        site.add_script("patient.js")
        site.watch(Video(*MIXED, *FILLER))
        assert site.loaded() == HARMLESS + FILLER
