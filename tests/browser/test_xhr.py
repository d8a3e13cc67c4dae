import pytest

from tests.support.browser.lines import HARMLESS, MIXED
from tests.support.browser.replica import CORS, Video

# The replica answers it with a segment, and the extension does not know it.
UNWATCHED_PATH = "/x/v2/dm/web/other"


@pytest.fixture
def video(site):
    site.watch(Video())
    return site.host(Video(*MIXED))


# Each runs on a danmaku URL and on one that the extension leaves to the browser.
SCENARIOS = {
    "success": "await probe.load(url, 'arraybuffer', xhr)",
    "past the end": "await probe.load(url.replace('index=1', 'index=9'), 'arraybuffer', xhr)",
    "not found": "await probe.load(url.replace('oid=', 'oid=9'), 'text', xhr)",
    "empty reply": "await probe.load(url + '&empty', 'arraybuffer', xhr)",
    "unreadable reply": "await probe.load(url + '&garbage', 'arraybuffer', xhr)",
    "network error": "await probe.load(url + '&unplugged', 'arraybuffer', xhr)",
    "timeout": "xhr.timeout = 50; await probe.load(url + '&stalled', 'arraybuffer', xhr)",
    "timeout set late": "probe.send(url + '&stalled', '', xhr).timeout = 50; await probe.ended(xhr)",
    "abort before send": "xhr.open('GET', url); xhr.abort()",
    "abort while loading": "probe.send(url + '&stalled', 'arraybuffer', xhr).abort()",
    "abort on headers": """
        xhr.addEventListener('readystatechange', () => xhr.readyState === 2 && xhr.abort());
        await probe.load(url, 'arraybuffer', xhr)""",
    "abort when done": "(await probe.load(url, 'arraybuffer', xhr)).abort()",
    "reopen while loading": """probe.send(url + '&stalled', 'arraybuffer', xhr);
        await probe.load(url, 'arraybuffer', xhr)""",
    "reopen when done": """await probe.load(url, 'arraybuffer', xhr);
        await probe.load(url + '&unplugged', 'arraybuffer', xhr)""",
    "second send": """probe.send(url, 'arraybuffer', xhr);
        try { xhr.send() } catch (error) { xhr.log.push(error.name) }
        await probe.ended(xhr)""",
}


def test_events_and_state_are_those_of_an_unfiltered_request(site, video, subtests):
    site.answer("&empty", lambda route: route.fulfill(headers=CORS, body=b""))
    site.answer("&garbage", lambda route: route.fulfill(headers=CORS, body=b"\x0a\xff\xff"))
    site.answer("&unplugged", lambda route: route.abort())
    site.answer("&stalled", lambda route: None)

    for name, steps in SCENARIOS.items():
        script = f"""async (url) => {{
            const xhr = probe.watchedRequest();
            {steps};
            await new Promise((resolve) => setTimeout(resolve));
            return {{
                log: xhr.log, readyState: xhr.readyState, status: xhr.status, statusText: xhr.statusText,
                header: xhr.getResponseHeader('bili-status-code'), hasUrl: xhr.responseURL !== '',
                body: xhr.response?.constructor.name, isEmpty: !xhr.response?.byteLength,
            }};
        }}"""
        with subtests.test(name):
            native = site.page.evaluate(script, video.url(path=UNWATCHED_PATH))
            assert native["log"]
            assert site.page.evaluate(script, video.url()) == native


def test_a_player_that_cannot_be_hooked_gets_only_harmless_lines(site):
    site.set_engine("absent")
    site.watch(Video(*MIXED))
    assert site.received() == HARMLESS


def test_every_form_of_segment_url_is_filtered_and_no_other(site, video):
    def texts(url_expression):
        return site.page.evaluate(f"async () => probe.texts((await probe.load({url_expression})).response)")

    for path in ["/x/v2/dm/web/seg.so", "/x/v2/dm/wbi/h5/seg.so", "/x/v2/dm/web/history/seg.so"]:
        assert texts(repr(video.url(path=path))) == HARMLESS
    assert texts(repr(video.url().removeprefix("https:"))) == HARMLESS
    assert texts(f"new URL({video.url()!r})") == HARMLESS
    assert texts(repr(video.url(path=UNWATCHED_PATH))) == MIXED
    assert texts(repr(video.url().replace("//api.", "//other."))) == MIXED


def test_a_blob_keeps_its_type(site, video):
    script = """async (url) => {
        const { response } = await probe.load(url, 'blob');
        return [response.type, probe.texts(await response.arrayBuffer())];
    }"""
    assert site.page.evaluate(script, video.url()) == ["application/octet-stream", HARMLESS]


def test_xml_is_filtered_as_text_and_as_a_document(site, video):
    script = """async ([url, type]) => {
        const xhr = await probe.load(url, type);
        const parse = (text) => new DOMParser().parseFromString(text, 'text/xml');
        const documents = [parse(xhr.response), parse(xhr.responseText), ...(type ? [] : [xhr.responseXML])];
        return documents.map((xml) => [...xml.querySelectorAll('d')].map((d) => d.textContent));
    }"""
    assert site.page.evaluate(script, [video.url(path="/x/v1/dm/list.so"), "text"]) == [HARMLESS] * 2
    assert site.page.evaluate(script, [f"//comment.bilibili.com/{video.cid}.xml", ""]) == [HARMLESS] * 3


def test_the_response_type_may_be_chosen_after_send(site, video):
    script = """async (url) => {
        const xhr = probe.send(url, '');
        xhr.responseType = 'arraybuffer';
        return probe.texts((await probe.ended(xhr)).response);
    }"""
    assert site.page.evaluate(script, video.url()) == HARMLESS


def test_the_site_gets_one_request_with_its_headers_and_cookies(site, video):
    site.page.context.add_cookies([{"name": "visitor", "value": "7", "domain": ".bilibili.com", "path": "/"}])
    site.requests.clear()
    script = """async (url) => {
        const xhr = new XMLHttpRequest();
        xhr.open('GET', url);
        xhr.withCredentials = true;
        xhr.setRequestHeader('X-Trace', 'one');
        xhr.setRequestHeader('X-Trace', 'two');
        xhr.send();
        await probe.ended(xhr);
    }"""
    site.page.evaluate(script, video.url())
    (request,) = site.requests
    assert request.all_headers()["x-trace"] == "one, two"
    assert request.all_headers()["cookie"] == "visitor=7"


def test_one_request_object_can_be_reused_for_any_url(site, video):
    other = site.host(Video("nmsl", "泪目"))
    script = """async (urls) => {
        const xhr = new XMLHttpRequest();
        const replies = [];
        for (const url of urls) {
            await probe.load(url, 'arraybuffer', xhr);
            replies.push(probe.texts(xhr.response));
        }
        return replies;
    }"""
    urls = [video.url(), video.url(path=UNWATCHED_PATH), other.url()]
    assert site.page.evaluate(script, urls) == [HARMLESS, MIXED, ["泪目"]]


def test_abort_during_judgement_is_final(site, video):
    script = """async (url) => {
        const xhr = probe.send(url);
        await probe.judging();
        xhr.abort();
        await probe.load(url);
        return [xhr.response, xhr.log.filter((entry) => entry.startsWith('listener')).slice(2)];
    }"""
    ending = [f"listener {event} state=4 status=0" for event in ("readystatechange", "abort", "loadend")]
    assert site.page.evaluate(script, video.url()) == [None, ending]


def test_a_timeout_during_judgement_delivers_the_original(site, video, daemon):
    script = """async (url) => {
        const xhr = probe.send(url);
        await probe.judging();
        xhr.timeout = 1;
        await probe.ended(xhr);
        return [xhr.status, probe.texts(xhr.response)];
    }"""
    with daemon.frozen():
        assert site.page.evaluate(script, video.url()) == [200, MIXED]
