"""The measurements. Each starts a daemon afresh, so none is helped by another's cache."""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from localguard.cli.measuring.daemon import Daemon, fresh_daemon
from localguard.core.messages import Message

LINES_A_REQUEST = 2000
MOST_LINES = 40_000
_MOST_LIVE_LINES = 2000
_IDLE_SECONDS = 2
# Between the lines of a busy room.
_PAUSE_SECONDS = 0.01


class Figures(NamedTuple):
    provider: str
    distinct_lines: int
    ready_seconds: float
    lines_a_second: float
    live_line_p99_ms: float
    # Both None unless a reply was given.
    reply_ms: float | None
    slowest_live_line_meanwhile_ms: float | None
    idle_cpu_share: float
    start_mb: float
    used_mb: float
    all_models_mb: float

    def rows(self) -> list[tuple[str, str]]:
        rows = [
            (Message("Provider"), self.provider),
            (Message("Ready after launch"), f"{self.ready_seconds:.2f} s"),
            (
                Message("Through HTTP, {count:,} distinct lines", count=self.distinct_lines),
                Message("{count:,.0f} lines a second", count=self.lines_a_second),
            ),
            (Message("One live line, 99th percentile"), f"{self.live_line_p99_ms:.1f} ms"),
        ]
        if self.reply_ms is not None:
            rows += [
                (Message("The file as one reply, with all its verdicts"), f"{self.reply_ms:,.0f} ms"),
                (Message("Slowest live line meanwhile"), f"{self.slowest_live_line_meanwhile_ms:,.0f} ms"),
            ]
        return [
            *rows,
            (Message("CPU when idle"), Message("{share:.1%} of a core", share=self.idle_cpu_share)),
            (Message("Resident memory at start"), f"{self.start_mb:.0f} MB"),
            (Message("…after all those lines"), f"{self.used_mb:.0f} MB"),
            (Message("…and with every model loaded"), f"{self.all_models_mb:.0f} MB"),
        ]


def measure(texts: Sequence[str], reply: bytes | None, options: Sequence[str] = ()) -> Figures:
    """`reply` is a segment or XML as the player would get it. `options` go to `localguard serve`."""
    distinct = list(dict.fromkeys(texts))
    lines = random.Random(0).sample(distinct, min(len(distinct), MOST_LINES))
    with fresh_daemon(options) as (daemon, first_start):
        live = [live_line_seconds(daemon, text) for text in lines[:_MOST_LIVE_LINES]]
    with fresh_daemon(options) as (daemon, second_start):
        reply_ms, meanwhile_ms = _reply_beside_a_room(daemon, reply, lines) if reply else (None, None)
    with fresh_daemon(options) as (daemon, third_start):
        at_start = daemon.resident_bytes
        rate = lines_a_second(daemon, lines)
        if reply:
            daemon.call("/v1/segment?stream=video", reply)
        used = daemon.resident_bytes
        daemon.call("/v1/check", {"items": [{"text": "星野遥唱得太难听了", "protect": ["星野遥"]}]})
        return Figures(
            provider=daemon.call("/v1/status")["device"]["provider"],
            distinct_lines=len(lines),
            ready_seconds=statistics.median([first_start, second_start, third_start]),
            lines_a_second=rate,
            live_line_p99_ms=1000 * float(np.percentile(live, 99)),
            reply_ms=reply_ms,
            slowest_live_line_meanwhile_ms=meanwhile_ms,
            idle_cpu_share=daemon.process.cpu_percent(_IDLE_SECONDS) / 100,
            start_mb=at_start / 1e6,
            used_mb=used / 1e6,
            all_models_mb=daemon.resident_bytes / 1e6,
        )


def lines_a_second(daemon: Daemon, lines: Sequence[str]) -> float:
    """One request after another, with the client's own writing and reading of JSON."""

    def send_all() -> None:
        for start in range(0, len(lines), LINES_A_REQUEST):
            daemon.call(
                "/v1/check", {"items": [{"text": text} for text in lines[start : start + LINES_A_REQUEST]]}
            )

    return len(lines) / seconds(send_all)


def live_line_seconds(daemon: Daemon, text: str) -> float:
    item = {"text": text, "kind": "live", "sender": str(hash(text) % 1000 + 1)}
    return seconds(lambda: daemon.call("/v1/check", {"items": [item], "context": {"stream": "room"}}))


def _reply_beside_a_room(daemon: Daemon, reply: bytes, lines: Sequence[str]) -> tuple[float, float]:
    # Not parsed: that would hold up the live lines here, where tabs would not.
    took, live = beside_a_room(daemon, lambda: daemon.fetch("/v1/segment?stream=video", reply), lines)
    return 1000 * took, 1000 * max(live)


def beside_a_room(
    daemon: Daemon, job: Callable[[], object], lines: Sequence[str]
) -> tuple[float, list[float]]:
    """The seconds that another tab's `job` takes, and those of each live line meanwhile."""
    live: list[float] = []
    with ThreadPoolExecutor(1) as other_tab:
        done = other_tab.submit(seconds, job)
        while not (live and done.done()):
            live.append(live_line_seconds(daemon, lines[len(live) % len(lines)]))
            time.sleep(_PAUSE_SECONDS)
    return done.result(), live


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
