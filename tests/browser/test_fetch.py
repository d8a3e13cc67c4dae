import pytest

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import CORS, Video


@pytest.fixture
def video(site):
    site.watch(Video())
    return site.host(Video(*MIXED))


def test_every_way_to_name_a_segment_is_filtered(site, video):
    script = """(url) => Promise.all(
        [url, url.replace('https:', ''), new URL(url), new Request(url)].map(async (input) => {
            const response = await fetch(input);
            const { status, type, headers } = response;
            const texts = probe.texts(await response.arrayBuffer());
            return [status, type, response.url, headers.get('bili-status-code'), texts];
        }))"""
    assert site.page.evaluate(script, video.url()) == [[200, "cors", video.url(), "0", HARMLESS]] * 4


def test_replies_with_nothing_to_filter_pass_unchanged(site, video):
    site.answer("&empty", lambda route: route.fulfill(headers=CORS, body=b""))
    site.answer("&garbage", lambda route: route.fulfill(headers=CORS, body=b"\x0a\xff\xff"))
    site.answer("&unplugged", lambda route: route.abort())
    script = """(url) => fetch(url).then(
        async (response) => [response.status, [...new Uint8Array(await response.arrayBuffer())]],
        (error) => error.name)"""

    assert site.page.evaluate(script, video.url(9)) == [304, []]
    assert site.page.evaluate(script, video.url() + "&empty") == [200, []]
    assert site.page.evaluate(script, video.url() + "&garbage") == [200, [0x0A, 0xFF, 0xFF]]
    assert site.page.evaluate(script, video.url() + "&unplugged") == "TypeError"
    assert site.page.evaluate(script, video.url(path="/x/v2/dm/web/view")) == [200, list(video.view())]


@pytest.mark.parametrize("call", ["fetch(url, { signal })", "fetch(new Request(url, { signal }))"])
def test_a_signal_aborts_while_loading_and_during_judgement(site, video, daemon, call):
    site.answer("&stalled", lambda route: None)
    script = f"""async ([url, untilJudging]) => {{
        const controller = new AbortController();
        const {{ signal }} = controller;
        const outcome = {call}.then(() => 'resolved', (reason) => reason);
        if (untilJudging) await probe.judging();
        controller.abort('seeked away');
        return outcome;
    }}"""
    assert site.page.evaluate(script, [video.url() + "&stalled", False]) == "seeked away"
    with daemon.frozen():
        assert site.page.evaluate(script, [video.url(), True]) == "seeked away"
