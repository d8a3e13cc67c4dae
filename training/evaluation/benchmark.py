"""The daemon's speed and memory, with the baselines in the same run."""

import random
import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from transformers import AutoModel, AutoTokenizer

from localguard.cli.measuring.daemon import Daemon, fresh_daemon
from localguard.cli.measuring.measuring import MOST_LINES, beside_a_room, lines_a_second, seconds
from localguard.core.item import Item
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.inference.float_graph import float_graph
from localguard.pipeline import Pipeline
from training.common.loop import keep_freed_memory
from training.common.options import data_command
from training.common.speed import batched_transformer, hardware
from training.common.tables import show, table
from training.data.corpus import Sources
from training.evaluation.product import development_set

_MBERT = "google-bert/bert-base-multilingual-cased"
_MBERT_LINES = 320
_LARGEST_SEGMENT = "segments/527533-0.pb"
# Twenty threads with three replies each.
_FIRST_SCREEN = 80
_LONG_COMMENTS, _LONG_CHARACTERS = 40, 1000


class Load(NamedTuple):
    danmaku: list[str]
    comments: list[str]
    segment: bytes


@data_command
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1))
@click.option(
    "--before",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of another version, which takes turns with this one.",
)
@click.option("--publish", "to_docs", is_flag=True, help="Also write the table into docs/figures.md.")
def main(sources: Sources, work: Path, rounds: int, before: Path | None, to_docs: bool) -> None:
    """Takes a few minutes, and wants the computer to itself. Each figure is the median of the rounds."""
    if sources.bilibili is None:
        raise click.UsageError("This needs the bilibili folder: give --data.")
    distinct = list(dict.fromkeys(row.text for row in sources.rows("unlabelled") if row.kind == "danmaku"))
    comments = [row.text for row in development_set(sources, "context") if row.kind == "comment"]
    rng = random.Random(0)
    load = Load(
        rng.sample(distinct, MOST_LINES),
        rng.sample(comments, len(comments)),
        (sources.bilibili / _LARGEST_SEGMENT).read_bytes(),
    )
    keep_freed_memory()
    mbert = batched_transformer(AutoTokenizer.from_pretrained(_MBERT), AutoModel.from_pretrained(_MBERT))
    mbert(load.danmaku[:32])

    versions = {"this version": None} | ({"the other": before} if before else {})
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    # They take turns, so that a slow minute costs them all alike.
    for _ in range(rounds):
        for version, checkout in versions.items():
            baseline = _MBERT_LINES / seconds(lambda: mbert(load.danmaku[:_MBERT_LINES]))
            for name, value in _measure(load, baseline, checkout):
                figures[name][version].append(value)
    rows = (
        (name, *(f"{statistics.median(each):,.0f}" for each in own.values())) for name, own in figures.items()
    )
    report = table((f"On {hardware()}", *versions), rows), _float_agreement(sources)
    show("speed", report, to_docs)


def _measure(load: Load, baseline: float, checkout: Path | None) -> Iterator[tuple[str, float]]:
    """Each part starts a daemon afresh, so none is helped by another's cache."""

    def check(daemon: Daemon, comments: Sequence[str]) -> None:
        daemon.fetch("/v1/check", {"items": [{"text": text, "kind": "comment"} for text in comments]})

    # As the extension asks while the player waits.
    segment = "/v1/segment?stream=video&hurry=true&keep=true&merge=true"
    with fresh_daemon((), checkout) as (daemon, ready):
        yield "Ready after launch, ms", 1000 * ready
        yield (
            "The largest segment, 17,294 entries, ms",
            1000 * seconds(lambda: daemon.fetch(segment, load.segment)),
        )
        first_screen = seconds(lambda: check(daemon, load.comments[:_FIRST_SCREEN]))
        yield f"A first screen of {_FIRST_SCREEN} comments, ms", 1000 * first_screen
        prose = "".join(load.comments[_FIRST_SCREEN:])
        long = [prose[at * _LONG_CHARACTERS :][:_LONG_CHARACTERS] for at in range(_LONG_COMMENTS)]
        _, live = beside_a_room(daemon, lambda: check(daemon, long), load.danmaku)
        yield (
            "A live line beside another tab's long comments, 95th percentile, ms",
            1000 * float(np.percentile(live, 95)),
        )
    with fresh_daemon((), checkout) as (daemon, _):
        at_start, rate = daemon.resident_bytes, lines_a_second(daemon, load.danmaku)
        yield "New distinct danmaku through HTTP, lines a second", rate
        yield "mBERT in fp32 PyTorch, batches of 32 sorted by length, lines a second", baseline
        yield "…how many times as fast the daemon is", rate / baseline
        daemon.fetch(segment, load.segment)
        yield "Resident memory at start, MB", at_start / 1e6
        yield f"…after {len(load.danmaku):,} lines and the largest segment", daemon.resident_bytes / 1e6
        daemon.call("/v1/check", {"items": [{"text": "星野遥唱得太难听了", "protect": ["星野遥"]}]})
        yield "…and with a protected name, which loads the fourth model", daemon.resident_bytes / 1e6


def _float_agreement(sources: Sources) -> str:
    items = [Item(row.text, kind=row.kind) for row in development_set(sources)[::3]]
    with tempfile.TemporaryDirectory() as scratch:
        floats = Path(shutil.copytree(MODELS, Path(scratch, "models")))
        for model in floats.glob("*/model.onnx"):
            model.write_bytes(float_graph(model))
        ours, theirs = (
            Pipeline(folder).judge(items, Settings(), explained=False) for folder in (MODELS, floats)
        )
    same = statistics.mean(one.hide == other.hide for one, other in zip(ours, theirs, strict=True))
    return (
        f"CUDA's float graphs, run on the CPU, decide as int8 does on {same:.2%} of {len(items):,} dev lines."
    )


if __name__ == "__main__":
    main()
