"""How much longer the player waits in Chromium for a real segment, with a daemon that has just started.

Run as `python -m benchmarks.player_wait`, with LOCALGUARD_DATA set.
"""

import os
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
from playwright.sync_api import sync_playwright

from tests.support.browser.chromium import Chromium, launch
from tests.support.browser.replica import Replica, Video
from tests.support.daemon import Daemon, free_port

# By their number of entries.
SEGMENTS = {2_032: "1617171254-0.pb", 17_294: "527533-0.pb"}

# From the last byte's arrival, before which no player can go on, to `loadend`.
_LOAD = """async (url) => {
    const arrival = new Promise((resolve) => new PerformanceObserver((list) => {
        for (const entry of list.getEntriesByName(url)) resolve(entry.responseEnd);
    }).observe({ type: 'resource' }));
    const xhr = await probe.load(url);
    const delivery = performance.now();
    return [delivery - await arrival, xhr.response.byteLength];
}"""
# In the service worker: how long the daemon takes to begin its next answer about a segment, and what it says.
_OVERHEAR = """() => {
    const native = fetch;
    self.overheard = new Promise((resolve) => {
        self.fetch = async (url, options) => {
            if (!url.includes('/v1/segment')) return native(url, options);
            self.fetch = native;
            const start = performance.now();
            const response = await native(url, options);
            const took = performance.now() - start;
            const json = response.json.bind(response);
            response.json = () => json().then((body) => (resolve([took, body.pending?.length ?? 0]), body));
            return response;
        };
    });
}"""


class Wait(NamedTuple):
    total_ms: float
    # All but the time from the worker's request to the first byte of the daemon's answer.
    extension_ms: float
    # The texts that the daemon left to be asked about again.
    pending: float


def _wait(chromium: Chromium, segment: bytes) -> Wait:
    site = Replica(chromium.context.new_page())
    # Without the deadline, a slow answer shows at its full length.
    site.add_script("patient.js")
    video = site.watch(Video(segments={2: segment}))
    # A new tab is still busy with itself, and a viewer's player asks for this segment minutes later.
    site.page.wait_for_timeout(300)
    worker = chromium.context.service_workers[-1]
    worker.evaluate(_OVERHEAR)
    total, delivered = site.page.evaluate(_LOAD, video.url(2))
    if delivered == len(segment):
        raise click.ClickException("The segment reached the player unfiltered.")
    in_daemon, pending = worker.evaluate("overheard")
    site.page.close()
    return Wait(total, total - in_daemon, pending)


def median_waits(data: Path, runs: int = 5) -> dict[int, Wait]:
    """By the segment's number of entries. `data` is the folder that LOCALGUARD_DATA names."""
    # Otherwise the browser copies every request and answer of the worker to Playwright.
    os.environ["PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK"] = "1"
    port = free_port()
    medians = {}
    with (
        tempfile.TemporaryDirectory() as home,
        sync_playwright() as playwright,
        launch(playwright, [port]) as chromium,
    ):
        daemon = Daemon(Path(home), port)
        for entries, name in SEGMENTS.items():
            segment = (data / "bilibili" / "segments" / name).read_bytes()
            waits = []
            for _ in range(runs):
                with daemon:
                    waits.append(_wait(chromium, segment))
            medians[entries] = Wait(*map(statistics.median, zip(*waits, strict=True)))
    return medians


@click.command(help=__doc__)
@click.option("--runs", default=5, show_default=True, type=click.IntRange(min=1))
def main(runs: int) -> None:
    if "LOCALGUARD_DATA" not in os.environ:
        raise click.UsageError("Set LOCALGUARD_DATA to the folder that holds bilibili/segments.")
    waits = median_waits(Path(os.environ["LOCALGUARD_DATA"]), runs)
    click.echo(f"The player's extra wait with a cold cache, medians of {runs} runs")
    for entries, wait in waits.items():
        click.echo(
            f"{entries:>8,} danmaku: {wait.total_ms:,.0f} ms, of which {wait.extension_ms:,.0f} in the"
            f" browser; {wait.pending:,.0f} texts left pending"
        )


if __name__ == "__main__":
    main()
