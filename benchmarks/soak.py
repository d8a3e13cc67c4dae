"""Many clients at once on loopback: every answer is checked, and the daemon's memory is watched."""

import itertools
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import click

from localguard.formats.records import cut
from tests.support.builders import record, segment
from tests.support.daemon import Daemon, free_port

_USUAL = "前方高能 这首歌真好听 泪目 哈哈哈哈 加油 这也太强了吧 梦开始的地方 完结撒花 主播晚上好"
# These reach the transformers or get hidden.
_RARE = "前面的是不是脑残 看不懂就别看 加微信领福利 星野唱得好难听 星野好可爱 かわいい wonderful"
# Joined at random and numbered, so that hardly a line comes twice and no cache helps.
_PHRASES = _USUAL.split() * 15 + _RARE.split()
_PROTECTED = "星野"
_BLOCKED = "这一行要屏蔽"
_REQUESTS_A_STREAM = 50


class Period(NamedTuple):
    ends_at_seconds: float
    requests: int
    lines: int
    errors: int
    resident_bytes: int


class Soak(NamedTuple):
    periods: list[Period]
    # What failed, or was answered wrongly.
    errors: list[str]


class _WrongAnswerError(Exception):
    pass


def _expect(condition: bool, what: str) -> None:
    if not condition:
        raise _WrongAnswerError(what)


class _Client:
    """A tab, and the viewer behind it. It sends its next request as soon as it has an answer."""

    def __init__(self, daemon: Daemon, number: int) -> None:
        self._daemon, self._name = daemon, f"tab{number}x"
        self._chance = random.Random(number)
        self._serials = itertools.count(1)
        self._revision = 0
        self.requests = self.lines = 0
        self.errors: list[str] = []

    def run(self, first: int, stop: threading.Event) -> None:
        shares = {
            self._live_line: 70,
            self._comments: 12,
            self._segment: 6,
            self._popup: 8,
            self._change_levels: 2,
            self._change_rules: 2,
        }
        # Even the shortest run has every kind of request.
        action = list(shares)[first % len(shares)]
        while True:
            try:
                action()
            except Exception as error:
                self.errors.append(f"{action.__name__.strip('_')}: {error!r}")
            if stop.is_set():
                return
            (action,) = self._chance.choices(list(shares), list(shares.values()))

    def _call(self, method: str, path: str, body: dict[str, Any] | bytes | None = None) -> dict[str, Any]:
        self.requests += 1
        answer = self._daemon.call(method, path, body)
        _expect(answer.get("revision", self._revision) >= self._revision, "the revision went back")
        self._revision = answer.get("revision", self._revision)
        return answer

    def _stream(self) -> str:
        return f"{self._name}{self.requests // _REQUESTS_A_STREAM}"

    def _texts(self, count: int, phrases: int) -> list[str]:
        self.lines += count
        return [
            "，".join(self._chance.choices(_PHRASES, k=self._chance.randint(1, phrases)))
            + f"{self._chance.randrange(10**7)}"
            + _BLOCKED * (self._chance.random() < 0.1)
            for _ in range(count)
        ]

    def _check(self, texts: list[str], kind: str) -> list[dict[str, Any]]:
        items = [
            {
                "id": next(self._serials),
                "text": text,
                "kind": kind,
                "sender": self._chance.randrange(1, 10**6),
            }
            for text in texts
        ]
        answer = self._call("POST", "/v1/check", {"items": items, "context": {"stream": self._stream()}})
        for item, verdict in zip(items, answer["verdicts"], strict=True):
            _expect((verdict["id"], verdict["text"]) == (item["id"], item["text"]), "another line's verdict")
            _expect(bool(verdict["scores"]) and "error" not in verdict, "a line was not judged")
            _expect(verdict["hide"] or _BLOCKED not in verdict["text"], "a blocked line is shown")
        return answer["verdicts"]

    def _live_line(self) -> None:
        self._check(self._texts(1, 2), "live")

    def _comments(self) -> None:
        self._check(self._texts(20, 6), "comment")

    def _segment(self) -> None:
        texts = self._texts(self._chance.choice((50, 300, 2000)), 2)
        records = [
            record(text, id=next(self._serials), time=self._chance.uniform(0, 360), sender=f"{number:x}")
            for number, text in enumerate(texts, 1)
        ]
        reply = segment(*records)
        answer = self._call("POST", f"/v1/segment?stream={self._stream()}&uploader={self._name}", reply)
        hidden = {verdict["text"] for verdict in answer["verdicts"] if verdict["hide"]}
        kept = [own for text, own in zip(texts, records, strict=True) if text not in hidden]
        _expect(answer["total"] == len(records), "records were lost")
        _expect(cut(reply, answer["remove"]) == segment(*kept), "the ranges differ from the verdicts")
        _expect(all(text in hidden for text in texts if _BLOCKED in text), "a blocked line is shown")

    def _popup(self) -> None:
        _expect(self._call("GET", "/v1/settings")["name_count"] == 1, "the name was lost")
        _expect(not self._call("GET", "/v1/status")["categories_off"], "a model failed")

    def _change_levels(self) -> None:
        own = {
            "scope": "uploader",
            "id": self._name,
            "name": "",
            "levels": {"cover": self._chance.randrange(4)},
        }
        _expect(
            own in self._call("PATCH", "/v1/settings", {"overrides": [own]})["overrides"], "a change was lost"
        )

    def _change_rules(self) -> None:
        word = f"{self._name}{next(self._serials)}"
        draft = {"type": self._chance.choice(("word", "regex")), "pattern": word}
        (rule,) = self._call("POST", "/v1/rules", {"rules": [draft]})["added"]
        _expect(self._is_blocked(word), "a new rule does not apply")
        self._call("POST", "/v1/rules/remove", {"ids": [rule["id"]]})
        _expect(not self._is_blocked(word), "a removed rule still applies")

    def _is_blocked(self, text: str) -> bool:
        self.lines += 1
        return any(finding["category"] == "rule" for finding in self._check([text], "live")[0]["findings"])


def soak(seconds: float = 600, clients: int = 20, period_seconds: float = 60) -> Soak:
    """Starts a daemon of its own, with one rule and one protected name."""
    periods: list[Period] = []
    with tempfile.TemporaryDirectory() as home, Daemon(Path(home), free_port()) as daemon:
        daemon.call("POST", "/v1/rules", {"rules": [{"type": "word", "pattern": _BLOCKED}]})
        daemon.call("POST", "/v1/names", {"name": _PROTECTED})
        tabs, stop = [_Client(daemon, number) for number in range(clients)], threading.Event()
        start = time.monotonic()

        def close_period() -> None:
            periods.append(
                Period(
                    time.monotonic() - start,
                    sum(tab.requests for tab in tabs) - sum(period.requests for period in periods),
                    sum(tab.lines for tab in tabs) - sum(period.lines for period in periods),
                    sum(len(tab.errors) for tab in tabs) - sum(period.errors for period in periods),
                    daemon.process.memory_info().rss,
                )
            )

        with ThreadPoolExecutor(clients) as pool:
            try:
                for number, tab in enumerate(tabs):
                    pool.submit(tab.run, number, stop)
                while (due := (len(periods) + 1) * period_seconds) < seconds:
                    time.sleep(max(0, start + due - time.monotonic()))
                    close_period()
                time.sleep(max(0, start + seconds - time.monotonic()))
            finally:
                stop.set()
        close_period()
    return Soak(periods, [error for tab in tabs for error in tab.errors])


@click.command()
@click.option("--seconds", type=click.FloatRange(1), default=600, show_default=True)
@click.option("--clients", type=click.IntRange(1), default=20, show_default=True)
@click.option("--period", type=click.FloatRange(1), default=60, show_default=True, help="Seconds to a row.")
def main(seconds: float, clients: int, period: float) -> None:
    """Live lines, comments, segments, and changes of settings and rules, nonstop. Fails on an error."""
    periods, errors = soak(seconds, clients, period)
    click.echo("| Until | Requests | Lines | Errors | Daemon's resident memory |\n" + "| --- " * 5 + "|")
    for end, requests, lines, failed, resident in periods:
        click.echo(f"| {end:.0f} s | {requests:,} | {lines:,} | {failed} | {resident / 1e6:.0f} MB |")
    if errors:
        raise click.ClickException("\n".join(dict.fromkeys(errors)))


if __name__ == "__main__":
    main()
