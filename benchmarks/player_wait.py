"""How much longer the player waits in Chromium for a real segment, with a daemon that has just started.

Run as `python -m benchmarks.player_wait`, with LOCALGUARD_DATA set.
"""

import os
import statistics
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

import click
from playwright.sync_api import sync_playwright

from tests.support.browser.chromium import Chromium, launch
from tests.support.browser.replica import Replica, Video
from tests.support.daemon import Daemon, free_port

# By their number of entries.
SEGMENTS = {2_032: "1617171254-0.pb", 17_294: "527533-0.pb"}

# From the last byte's arrival, before which no player can go on: to `loadend`, and to when it may draw.
_LOAD = """async (url) => {
    const arrival = new Promise((resolve) => new PerformanceObserver((list) => {
        for (const entry of list.getEntriesByName(url)) resolve(entry.responseEnd);
    }).observe({ type: 'resource' }));
    await probe.load(url);
    const delivery = performance.now();
    while (!probe.drawable(player)) await new Promise((resolve) => setTimeout(resolve, 2));
    const decision = performance.now();
    return [delivery - await arrival, decision - await arrival];
}"""


class Wait(NamedTuple):
    delivered_ms: float
    # Until the verdicts apply, and so the player may draw the lines.
    decided_ms: float


def _wait(chromium: Chromium, segment: bytes, is_cut: bool) -> Wait:
    site = Replica(chromium.context.new_page())
    # Without the deadline, a slow answer shows at its full length.
    site.add_script("no-deadline.js")
    if is_cut:
        site.set_engine("absent")
    video = site.watch(Video(segments={2: segment}))
    # A new tab is still busy with itself, and a viewer's player asks for this segment minutes later.
    site.page.wait_for_timeout(300)
    wait = Wait(*site.page.evaluate(_LOAD, video.url(2)))
    if not chromium.ask_tab(site.page, "popup:report")["count"]:
        raise click.ClickException("The segment reached the player unfiltered.")
    site.page.close()
    return wait


def median_waits(data: Path, runs: int = 5) -> dict[tuple[int, bool], Wait]:
    """By the segment's entries, and whether it is cut. `data` is the folder that LOCALGUARD_DATA names."""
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
        for (entries, name), is_cut in product(SEGMENTS.items(), (False, True)):
            segment = (data / "bilibili" / "segments" / name).read_bytes()
            waits = []
            for _ in range(runs):
                with daemon:
                    waits.append(_wait(chromium, segment, is_cut))
            medians[entries, is_cut] = Wait(*map(statistics.median, zip(*waits, strict=True)))
    return medians


@click.command(help=__doc__)
@click.option("--runs", default=5, show_default=True, type=click.IntRange(min=1))
def main(runs: int) -> None:
    if "LOCALGUARD_DATA" not in os.environ:
        raise click.UsageError("Set LOCALGUARD_DATA to the folder that holds bilibili/segments.")
    waits = median_waits(Path(os.environ["LOCALGUARD_DATA"]), runs)
    click.echo(f"The player's extra wait with a cold cache, medians of {runs} runs")
    for (entries, is_cut), wait in waits.items():
        click.echo(
            f"{entries:>8,} danmaku, {'cut' if is_cut else 'withheld by id'}: the player has them after"
            f" {wait.delivered_ms:,.0f} ms, and may draw them after {wait.decided_ms:,.0f} ms"
        )


if __name__ == "__main__":
    main()
