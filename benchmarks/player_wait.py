"""How much longer the player waits in Chromium for the 17,294-entry segment.

Run as `python -m benchmarks.player_wait`, with LOCALGUARD_DATA set.
"""

import os
import statistics
import tempfile
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from tests.browser.chromium import Chromium, launch
from tests.browser.replica import Replica, Video
from tests.daemon import Daemon, free_port

SEGMENT = Path("bilibili/segments/527533-0.pb")
ENTRIES = 17_294

# From the last byte's arrival, which is when an unfiltered player would go on, to `loadend`.
MEASURE = """async (url) => {
    const arrival = new Promise((resolve) => new PerformanceObserver((list) => {
        for (const entry of list.getEntriesByName(url)) resolve(entry.responseEnd);
    }).observe({ type: 'resource' }));
    const xhr = await probe.load(url);
    const delivery = performance.now();
    return [delivery - await arrival, probe.texts(xhr.response).length];
}"""


def wait_ms(chromium: Chromium, data: bytes) -> float:
    site = Replica(chromium.context.new_page())
    # Without the deadline, a slow answer shows at its full length.
    site.add_script("patient.js")
    video = site.watch(Video(segments={2: data}))
    waited, delivered = site.page.evaluate(MEASURE, video.url(2))
    site.page.close()
    if delivered == ENTRIES:
        raise click.ClickException("The segment reached the player unfiltered.")
    return float(waited)


@click.command(help=__doc__)
@click.option("--runs", default=5, show_default=True, type=click.IntRange(min=1))
def main(runs: int) -> None:
    if "LOCALGUARD_DATA" not in os.environ:
        raise click.UsageError(f"Set LOCALGUARD_DATA to the folder that holds {SEGMENT}.")
    data = (Path(os.environ["LOCALGUARD_DATA"]) / SEGMENT).read_bytes()
    port = free_port()
    cold, warm = [], []
    with (
        tempfile.TemporaryDirectory() as home,
        sync_playwright() as playwright,
        launch(playwright, [port]) as chromium,
    ):
        for _ in range(runs):
            with Daemon(Path(home), port):
                cold.append(wait_ms(chromium, data))
                warm.append(wait_ms(chromium, data))

    click.echo(
        f"Extra wait for {SEGMENT.name} ({ENTRIES:,} danmaku), median of {runs} runs; deadline 1,500 ms"
    )
    for cache, waits in (("cold", cold), ("warm", warm)):
        spread = f"{min(waits):,.0f} to {max(waits):,.0f}"
        click.echo(f"  daemon's cache {cache}: {statistics.median(waits):,.0f} ms ({spread})")


if __name__ == "__main__":
    main()
