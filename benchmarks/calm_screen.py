"""What merging and `density` do to real videos and live rooms, and what merging costs.

Run as `python -m benchmarks.calm_screen`. It exits with 1 if a floor is missed.
"""

import json
import random
import re
import statistics
import sys
import tempfile
import time
import unicodedata
import uuid
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import click

from localguard.core.categories import DEFAULT_LEVELS, LEVELS
from localguard.core.context import Context
from localguard.core.errors import BadInputError
from localguard.core.finding import Line
from localguard.core.item import BOTTOM_MODE, TOP_MODE, Item
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.detectors.base import Request, Timeouts
from localguard.detectors.merging.density import SECONDS_ON_SCREEN
from localguard.detectors.merging.detector import MergingDetector
from localguard.detectors.repetition.cover import fan_subtitles
from localguard.detectors.repetition.detector import RepetitionDetector
from localguard.detectors.repetition.stream import Stream
from localguard.formats.reading import file_items
from localguard.inference.memory import collector_paused, prepare_for_judging
from localguard.pipeline import Pipeline
from localguard.rules.ruleset import NO_RULES
from localguard.server.app import create_app
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from localguard.text.normalisation import normalise
from localguard.text.variants import are_variants

MOST_REPEATS, MOST_ADDED, MOST_GROWTH = 0.03, 0.2, 15
REPEAT_SECONDS, REPLY_SECONDS = 10, 360
PEAKS = (
    "xml/biliass-31973115923.xml",
    "xml/biliass-371495955.xml",
    "segments/1176840",
    "live/stream_1591671906.jsonl",
)
# The most entries, the most bytes, and the most lines that are not art.
TIMED = ("527533-0.pb", "527536-0.pb", "1176840-0.pb")


class Recording(NamedTuple):
    name: str
    # As the daemon gets them: a video's replies, or a room's lines of each second.
    requests: list[list[Item]]
    is_live: bool


def read_items(path: Path) -> list[Item]:
    if path.suffix != ".jsonl":
        try:
            return [item for item in file_items(path.read_bytes(), path.name) if isinstance(item, Item)]
        except BadInputError:
            return []
    items = []
    for row in map(json.loads, path.read_bytes().splitlines()):
        if row.get("cmd", "").startswith("DANMU_MSG"):
            items.append(Item(row["info"][1], time=row["info"][0][4] / 1000, sender=row["info"][2][0]))
        elif "ts" in row:
            items.append(Item(row["text"], time=row["ts"] / 1000, sender=row["sender"]))
    return items


def recordings(folder: Path, names: Sequence[str] = ()) -> Iterator[Recording]:
    files = defaultdict(list)
    for path in sorted(path for part in ("xml", "segments", "live") for path in (folder / part).iterdir()):
        files[re.sub(r"-\d+\.pb$", "", path.relative_to(folder).as_posix())].append(path)
    for name, paths in files.items():
        if names and name not in names:
            continue
        is_live = "live" in name
        items = sorted((item for path in paths for item in read_items(path)), key=lambda item: item.time or 0)
        for number, item in enumerate(items, 1):
            item.id, item.kind = number, "live" if is_live else "danmaku"
        seconds = 1 if is_live else REPLY_SECONDS
        if items:
            parts = groupby(items, lambda item: (item.time or 0) // seconds)  # noqa: B023
            yield Recording(name, [list(part) for _, part in parts], is_live)


def judge(pipeline: Pipeline, recording: Recording, *, merge: bool = True, density: int = 0) -> list[Verdict]:
    settings = Settings(levels=DEFAULT_LEVELS | {"density": density})
    context = Context(f"{recording.name}:{uuid.uuid4()}", merge=merge, is_reply=not recording.is_live)
    return [
        verdict
        for items in recording.requests
        for verdict in pipeline.judge(items, settings, context, explained=False)
    ]


def shown(verdicts: Sequence[Verdict]) -> list[Item]:
    """Without art, which has a layer of its own and is left alone."""
    return [
        each.item for each in verdicts if isinstance(each.item, Item) and not (each.hide or each.item.is_art)
    ]


def repeats(items: Sequence[Item]) -> list[Item]:
    """By a comparison that shares no code with merging: without case, width, punctuation and stretching."""
    last: dict[str, float] = {}
    found = []
    for item in items:
        text = unicodedata.normalize("NFKC", item.text).lower().strip()
        if key := re.sub(r"(\D)\1+", r"\1", re.sub(r"[\W_]", "", text) or text):
            if key in last and (item.time or 0) - last[key] <= REPEAT_SECONDS:
                found.append(item)
            last[key] = item.time or 0
    return found


def without_subtitles(items: Sequence[Item], recording: Recording) -> list[Item]:
    stream = Stream(repeats_by_id=False)
    pinned = [
        Line(item, normalise(item.text))
        for part in recording.requests
        for item in part
        if item.mode in (BOTTOM_MODE, TOP_MODE) and not item.is_art
    ]
    posts = {line.item.id: post for line, post in zip(pinned, stream.see(pinned, None), strict=True)}
    serials = fan_subtitles(stream.pinned())
    return [item for item in items if not ((post := posts.get(item.id)) and post.serial in serials)]


def peak(items: Sequence[Item]) -> int:
    times = [item.time or 0 for item in items]
    return max(bisect_left(times, at + SECONDS_ON_SCREEN) - index for index, at in enumerate(times))


def report_repeats(pipeline: Pipeline, everything: Iterable[Recording]) -> bool:
    """Fan subtitles must be left alone, so the floor is for the other lines. Both shares are given."""

    def share(items: Sequence[Item]) -> float:
        return len(repeats(items)) / max(len(items), 1)

    rows = []
    for recording in everything:
        verdicts = judge(pipeline, recording)
        left = shown(verdicts)
        before = shown([replace(each, hide=each.hide and not each.merged_count) for each in verdicts])
        rows.append(
            (share(left), share(without_subtitles(left, recording)), share(before), len(left), recording)
        )
    rows.sort(key=lambda row: -row[0])
    click.echo(f"Lines left that repeat one of the last {REPEAT_SECONDS} s: the worst videos, and the rooms")
    for rank, (after, others, unmerged, lines, recording) in enumerate(rows):
        if rank < 5 or max(after, others) > MOST_REPEATS or recording.is_live:
            click.echo(
                f"  {recording.name}: {unmerged:.1%} before, {after:.1%} of {lines:,} after,"
                f" {others:.1%} without fan subtitles"
            )
    over, missed = sum(row[0] > MOST_REPEATS for row in rows), sum(row[1] > MOST_REPEATS for row in rows)
    click.echo(f"  Of {len(rows)}, {over} are over {MOST_REPEATS:.0%}, and {missed} without fan subtitles")
    return not missed


def report_peaks(pipeline: Pipeline, everything: Iterable[Recording]) -> None:
    click.echo(
        f"Most lines in {SECONDS_ON_SCREEN} s: as sent, filtered, merged, and at each level of density"
    )
    for recording in everything:
        sent = [item for items in recording.requests for item in items if not item.is_art]
        stages = [judge(pipeline, recording, merge=False)]
        stages += [judge(pipeline, recording, density=level) for level in (0, *LEVELS)]
        click.echo(f"  {recording.name}: {[peak(sent), *(peak(shown(stage)) for stage in stages)]}")


def report_time(pipeline: Pipeline, folder: Path, rounds: int) -> bool:
    """What merging adds is timed with the models' answers cached, so that their noise does not drown it."""
    click.echo("A segment's request in ms: the first one, what merging adds, and what it adds with `edits`")
    is_met = True
    with tempfile.TemporaryDirectory() as home:
        store = Store(Path(home))
        client = create_app(pipeline, store, 17999, lambda: None).test_client()
        headers = {"Authorization": f"Bearer {Tokens(store).issue('client', 'benchmark')}"}

        def milliseconds(reply: bytes, query: str) -> float:
            are_variants.cache_clear()
            start = time.perf_counter()
            url = f"http://127.0.0.1:17999/v1/segment?keep=true&hurry=true&{query}"
            if (status := client.post(url, data=reply, headers=headers).status_code) != 200:
                raise click.ClickException(f"The daemon answered {status}.")
            return 1000 * (time.perf_counter() - start)

        milliseconds((folder / "segments/2170097-0.pb").read_bytes(), "merge=true")
        for name in TIMED:
            reply = (folder / "segments" / name).read_bytes()
            first = milliseconds(reply, "")
            queries = ("", "merge=true&edits=false", "merge=true")
            times = [[milliseconds(reply, query) for query in queries] for _ in range(rounds)]
            plain, merged, edited = map(min, zip(*times, strict=True))
            is_met &= name != TIMED[0] or edited - plain <= MOST_ADDED * first
            click.echo(f"  {name}: {first:.0f}, +{merged - plain:.0f}, +{edited - plain:.0f}")
    return is_met


def report_growth(folder: Path) -> bool:
    """Ten times the lines in the same six minutes: once as more copies, and once as other texts."""
    items = read_items(folder / "segments" / TIMED[-1])
    context = Context(merge=True)
    request = Request(Settings(), context, Policy(Settings(), context), NO_RULES, Timeouts())

    # As in the daemon's route for segments.
    @collector_paused()
    def seconds(marks: Sequence[str]) -> float:
        lines = [Line(item, mark + normalise(item.text)) for mark in marks for item in items]
        are_variants.cache_clear()
        detector, start = MergingDetector(), time.thread_time()
        detector.detect(detector.gate(lines, request), request)
        return time.thread_time() - start

    once = statistics.median(seconds(["甲"]) for _ in range(3))
    copies, others = seconds("甲" * 10) / once, seconds("甲乙丙丁戊己庚辛壬癸") / once
    click.echo(f"Merging alone: {1000 * once:.0f} ms for {len(items):,} lines")
    click.echo(f"  ten times as many take {copies:.1f} times as long as copies, {others:.1f} as other texts")
    return max(copies, others) <= MOST_GROWTH


def print_pairs(pipeline: Pipeline, everything: Iterable[Recording], count: int, seed: int) -> None:
    pairs = set()
    for recording in everything:
        verdicts = judge(pipeline, recording)
        texts = {each.item.id: each.item.text for each in verdicts}
        pairs |= {(texts[each.merged_into], each.item.text) for each in verdicts if each.merged_count}
    differing = sorted(pair for pair in pairs if pair[0] != pair[1])
    click.echo(f"{count} of {len(differing):,} distinct pairs", err=True)
    for pair in random.Random(seed).sample(differing, count):
        click.echo(json.dumps(pair, ensure_ascii=False))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["repeats", "peaks", "time", "growth"]))
@click.option("--data", envvar="LOCALGUARD_DATA", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--models/--no-models", default=True, help="Without them only floods are hidden.")
@click.option("--pairs", type=int, help="Only print so many merged pairs whose texts differ, to be read.")
@click.option("--seed", default=0)
@click.option("--rounds", default=5)
def main(parts: Sequence[str], data: Path, models: bool, pairs: int | None, seed: int, rounds: int) -> None:
    """Measures the named parts, or all, at the default levels."""
    prepare_for_judging()
    folder, pipeline = data / "bilibili", Pipeline()
    parts = parts or ("time", "growth", "repeats", "peaks")
    if not models:
        pipeline.detectors = [RepetitionDetector(), MergingDetector()]
    if pairs:
        print_pairs(pipeline, recordings(folder), pairs, seed)
        return
    met = []
    # First, while the models have seen nothing and the heap is small.
    if "time" in parts:
        met.append(report_time(pipeline, folder, rounds))
    if "growth" in parts:
        met.append(report_growth(folder))
    if "repeats" in parts:
        met.append(report_repeats(pipeline, recordings(folder)))
    if "peaks" in parts:
        report_peaks(pipeline, recordings(folder, PEAKS))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
