import base64
import hashlib
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser.replica import Video

LOAD_DIGEST = """async (url) => {
    const digest = await crypto.subtle.digest('SHA-256', (await probe.load(url)).response);
    return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}"""


@pytest.fixture
def segments(data_dir):
    return data_dir / "bilibili" / "segments"


def edited(data, answer):
    result = bytearray(data)
    for start, end, *text in sorted([*answer["remove"], *answer["edits"]], reverse=True):
        result[start:end] = base64.b64decode("".join(text))
    return result


def settled(daemon, data):
    """The answer once mBERT has seen every line. Until then it depends on the machine's speed."""
    path = f"/v1/segment?{urlencode({'title': Video().title, 'merge': 'true'})}"
    pending = daemon.call("POST", path, data).get("pending", [])
    daemon.call(
        "POST",
        "/v1/check",
        {"items": [{"text": text} for text in pending], "context": {"title": Video().title}},
    )
    return daemon.call("POST", path, data)


def test_the_busiest_segment_plays(site, chromium, daemon, segments):
    data = (segments / "527533-0.pb").read_bytes()
    verdicts = settled(daemon, data)["verdicts"]
    hidden = sum(verdict["hide"] for verdict in verdicts)
    merged = sum("merged_into" in verdict for verdict in verdicts)
    assert hidden > merged > 0

    # The player asks for the first segment in two pieces, and for later ones whole.
    site.watch(Video(segments={2: data}))
    site.page.evaluate("player.seek(360)")
    assert len(site.loaded()) == 17_294 - hidden

    popup = chromium.open_popup(over=site.page)
    expect(popup.locator("#total-count")).to_have_text("17,294 loaded")
    expect(popup.locator("#hidden-count")).to_have_text(f"{hidden - merged:,}")

    site.page.evaluate("player.seek(60)")
    expect(site.on_screen().first).to_be_visible()
    expect(site.page.locator(".bili-danmaku-x-show:not(:visible)")).to_have_count(0)


@pytest.mark.parametrize(
    "name", ["527536-0.pb", "31973115923-0.pb", "xmcp_seg.pb", "bpi-rs_web-history-seg.pb"]
)
def test_the_page_gets_every_byte_that_the_daemon_kept(site, daemon, segments, name):
    data = (segments / name).read_bytes()
    kept = edited(data, settled(daemon, data))
    site.set_engine("absent")
    video = site.watch(Video(segments={2: data}))
    assert site.page.evaluate(LOAD_DIGEST, video.url(2)) == hashlib.sha256(kept).hexdigest()
