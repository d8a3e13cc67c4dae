"""What a live room at 200 messages a second costs its tab in Chromium, and how soon lines are judged.

Run as `python -m benchmarks.live_room`.
"""

import json
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from playwright.sync_api import CDPSession, Page, sync_playwright

from tests.support.browser.chromium import Chromium, launch
from tests.support.browser.replica import Replica
from tests.support.daemon import Daemon, free_port, wait_for

PER_SECOND = 200
HOLD_MS = 180
LONG_TASK_MS = 50
ROUNDS = 4
INSULT = "主播是傻逼"
# Each gets a number of its own, so that the daemon's cache never helps.
TEXTS = ["这首歌真好听", "主播画得真好看", "前方高能预警", "今天的配色好舒服", INSULT]

# For each insult, how long after its arrival it was hidden; null if its row left the list first.
TIME_INSULTS = """(insult) => {
    window.delays = [];
    const arrivals = new WeakMap();
    new MutationObserver((records) => {
        for (const { type, target, addedNodes } of records) {
            for (const row of addedNodes) {
                if (row.dataset.danmaku.startsWith(insult)) {
                    arrivals.set(row, [delays.push(null) - 1, performance.now()]);
                }
            }
            const [index, arrival] = (type === 'attributes' && arrivals.get(target)) || [];
            if (arrival) delays[index] ??= performance.now() - arrival;
        }
    }).observe(chatItems, { childList: true, subtree: true, attributeFilter: ['data-localguard'] });
}"""

# From a line's arrival to the start of the first frame that shows it.
TIME_HOLD = """async () => {
    const { row } = room.say({ text: '这首歌真好听' });
    const arrival = performance.now();
    for (;;) {
        const frame = await new Promise(requestAnimationFrame);
        if (row.checkVisibility({ visibilityProperty: true })) return frame - arrival;
    }
}"""


@contextmanager
def traced(page: Page, session: CDPSession, tasks: list[tuple[float, float]]) -> Iterator[None]:
    """Adds the clock and processor time, in ms, of each task on the page's main thread."""
    events, ended = [], []
    session.on("Tracing.dataCollected", lambda data: events.extend(data["value"]))
    session.on("Tracing.tracingComplete", lambda data: ended.append(data))
    categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"]
    session.send("Tracing.start", {"traceConfig": {"includedCategories": categories}})
    page.evaluate("void performance.mark('room')")
    yield
    session.send("Tracing.end")
    while not ended:
        page.wait_for_timeout(50)
    thread = next((event["pid"], event["tid"]) for event in events if event["name"] == "room")
    tasks.extend(
        (event.get("dur", 0) / 1000, event.get("tdur", 0) / 1000)
        for event in events
        if event["name"] == "RunTask" and (event["pid"], event["tid"]) == thread
    )


def memory(session: CDPSession) -> str:
    session.send("HeapProfiler.collectGarbage")
    megabytes = session.send("Runtime.getHeapUsage")["usedSize"] / 2**20
    return f"{megabytes:.1f} MB and {session.send('Memory.getDOMCounters')['nodes']:,} nodes"


def rush(chromium: Chromium, seconds: int) -> None:
    site = Replica(chromium.context.new_page())
    room = site.enter()
    room.evaluate(TIME_INSULTS, INSULT)
    tasks: list[tuple[float, float]] = []
    samples, delays = [], []
    for _ in range(ROUNDS):
        session = chromium.context.new_cdp_session(site.page)
        plan = {"texts": TEXTS, "count": PER_SECOND * seconds // ROUNDS, "perSecond": PER_SECOND}
        with traced(site.page, session, tasks):
            room.evaluate(f"room.rush({json.dumps(plan)})")
            room.wait_for_timeout(500)
        delays += room.evaluate("delays.splice(0)")
        samples.append(memory(session))
        session.detach()
    site.page.close()

    for name, times in zip(("clock", "processor"), zip(*tasks, strict=True), strict=True):
        long_tasks = sum(time > LONG_TASK_MS for time in times)
        click.echo(
            f"  tasks by {name} time: {long_tasks} over {LONG_TASK_MS} ms, longest {max(times):.0f} ms"
        )
    click.echo(f"  main thread: {sum(used for _, used in tasks) / seconds / 10:.0f}% of a core")
    click.echo(f"  heap after each quarter: {'; '.join(samples)}")
    if judged := [delay for delay in delays if delay is not None]:
        in_time = sum(delay <= HOLD_MS for delay in judged)
        median, slow = statistics.median(judged), statistics.quantiles(judged, n=100)[-1]
        click.echo(f"  insults hidden before they could show: {in_time:,} of {len(delays):,}")
        click.echo(f"  time to a verdict: median {median:.0f} ms, 99th percentile {slow:.0f} ms")


def longest_hold_ms(chromium: Chromium, daemon: Daemon) -> float:
    room = Replica(chromium.context.new_page()).enter()
    room.evaluate(TIME_HOLD)
    with daemon.frozen():
        return float(max(room.evaluate(TIME_HOLD) for _ in range(4)))


@click.command(help=__doc__)
@click.option("--seconds", default=120, show_default=True, type=click.IntRange(min=ROUNDS))
def main(seconds: int) -> None:
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as home,
        Daemon(Path(home), port) as daemon,
        sync_playwright() as playwright,
        launch(playwright, [port]) as chromium,
    ):
        # The model still judges every line. The rule keeps its misses from counting as slow verdicts.
        daemon.call("POST", "/v1/rules", {"rules": [{"type": "word", "pattern": INSULT}]})
        popup = chromium.open_popup()
        wait_for(lambda: chromium.token(port), "pairing")
        popup.close()
        click.echo(f"Filtering, {seconds} s at {PER_SECOND} messages a second, in the list and the overlay")
        rush(chromium, seconds)
        click.echo(f"Longest hold with the daemon frozen: {longest_hold_ms(chromium, daemon):.0f} ms")
        chromium.close_pages()

        daemon.call("PATCH", "/v1/settings", {"enabled": False})
        click.echo(f"Paused, for comparison, {max(ROUNDS, seconds // 4)} s")
        rush(chromium, max(ROUNDS, seconds // 4))


if __name__ == "__main__":
    main()
