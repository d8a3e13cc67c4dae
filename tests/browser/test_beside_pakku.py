import pytest
from playwright.sync_api import expect

from tests.support.browser.replica import FILES, Video

LINES = ["nmsl", "nmsl", "nmsl", "泪目", "泪目", "前排", "前方高能"]
MERGED_AND_FILTERED = ["₍₂₎泪目", "前方高能"]


def load_merger(site, comes_first):
    if comes_first:
        site.add_script("merger.js")
    site.watch(Video())
    if not comes_first:
        site.page.add_script_tag(path=FILES / "merger.js")
    assert site.page.evaluate("mergerCameFirst") == comes_first


@pytest.mark.parametrize("comes_first", [True, False], ids=["loaded before", "loaded after"])
def test_merged_lines_are_filtered_and_each_handler_fires_once(site, comes_first):
    load_merger(site, comes_first)
    video = site.host(Video(*LINES))

    site.page.evaluate("navigateTo", video.cid)
    assert site.loaded() == MERGED_AND_FILTERED
    expect(site.on_screen()).to_have_text(MERGED_AND_FILTERED)

    log = site.page.evaluate("async (url) => (await probe.load(url)).log", video.url())
    assert [entry for entry in log if "state=4" in entry] == [
        f"{style} {event} state=4 status=200"
        for event in ("readystatechange", "load", "loadend")
        for style in ("property", "listener")
    ]


def test_fetch_is_filtered_over_an_earlier_hook(site):
    load_merger(site, comes_first=True)
    script = "async (url) => probe.texts(await (await fetch(url)).arrayBuffer())"
    assert site.page.evaluate(script, site.host(Video(*LINES)).url()) == MERGED_AND_FILTERED


def test_elements_with_count_marks_and_arrows_are_judged_by_their_words(site):
    site.watch(Video())
    for text in ["₍₁₂₎前排", "2023.5.1打卡[x3]", "↑₍₅₎前排", "₍₇₎泪目"]:
        site.push(text)
    expect(site.on_screen()).to_have_text(["₍₇₎泪目"])
