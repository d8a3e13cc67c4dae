"""Every figure of speed and memory, with the baselines in the same run."""

import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
from localguard.readings import Reader
from transformers import AutoModel, AutoTokenizer

from benchmarks import large_files, player_wait, soak
from localguard.cli.measuring.daemon import fresh_daemon
from localguard.cli.measuring.measuring import LINES_A_REQUEST, MOST_LINES, lines_a_second, measure
from localguard.core.item import Item
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.detectors.spam.model import SpamModel
from localguard.inference.float_graph import float_graph
from localguard.pipeline import Pipeline
from localguard.text.normalisation import normalise
from training.blocklist import Blocklist
from training.data.corpus import Sources
from training.loop import keep_freed_memory
from training.options import data_command
from training.score import development_set
from training.spam.linear import LinearModel
from training.speed import batched_transformer, hardware
from training.tables import show, table

Rows = Iterator[tuple[str, str]]

_MBERT = "google-bert/bert-base-multilingual-cased"
_MBERT_LINES, _BLOCKLIST_LINES = 640, 4000
_BASELINE = "mBERT, fp32 PyTorch, batches of 32 sorted by length"


@data_command
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1))
@click.option("--soak-seconds", default=600, show_default=True, type=click.IntRange(10))
@click.option("--publish", "to_docs", is_flag=True, help="Also write the table into docs/models.md.")
def main(sources: Sources, work: Path, rounds: int, soak_seconds: int, to_docs: bool) -> None:
    """Takes about a quarter of an hour, and wants the computer to itself."""
    if sources.bilibili is None:
        raise click.UsageError("This needs the bilibili folder: give --data.")
    distinct = list(dict.fromkeys(row.text for row in sources.rows("unlabelled") if row.kind == "danmaku"))
    texts = random.Random(0).sample(distinct, min(len(distinct), MOST_LINES))
    rows = []
    for part in (
        _rates(sources, sources.bilibili, texts, rounds),
        _waits(sources.bilibili, texts, rounds),
        _endurance(distinct, soak_seconds),
        _float_agreement(sources),
    ):
        for row in part:
            click.echo(": ".join(row), err=True)
            rows.append(row)
    show("speed", [table((f"On {hardware()}", ""), rows)], to_docs)


def _rates(sources: Sources, bilibili: Path, texts: Sequence[str], rounds: int) -> Rows:
    """The contestants take turns, so that a slow minute costs them all alike."""
    keep_freed_memory()
    mbert = batched_transformer(AutoTokenizer.from_pretrained(_MBERT), AutoModel.from_pretrained(_MBERT))
    mbert(texts[:32])
    blocklist = Blocklist(bilibili / "blocklists/SChenga.json")
    linear, small = LinearModel(sources.rows("labelled/train")), SpamModel(MODELS / "spam")
    normalised = [normalise(text) for text in texts]

    def through_http() -> float:
        with fresh_daemon(()) as (daemon, _):
            return lines_a_second(daemon, texts)

    def in_process(judge: Callable[[Pipeline, list[Item]], object]) -> float:
        pipeline = Pipeline()
        pipeline.models.load_ahead()
        return _rate(lambda part: judge(pipeline, [Item(text) for text in part]), texts)

    contestants: dict[str, Callable[[], float]] = {
        _BASELINE: lambda: _rate(mbert, texts[:_MBERT_LINES]),
        "**LocalGuard through HTTP**": through_http,
        "…without HTTP and JSON": lambda: in_process(lambda ours, items: ours.judge(items, Settings())),
        "…nor finding the spans": lambda: in_process(
            lambda ours, items: ours.judge(items, Settings(), explained=False)
        ),
        "…nor mBERT, floods and verdicts": lambda: in_process(
            lambda ours, items: Reader(ours.models).read([(item.text, item.kind) for item in items])
        ),
        "…nor normalising, lexicon and acrostics: the bare small model": lambda: _rate(
            small.logits, normalised
        ),
        "TF-IDF with logistic regression, bare, on one core": lambda: _rate(linear.logits, normalised),
        "A shared list of 340 rules, on one core": lambda: _rate(blocklist.hides, texts[:_BLOCKLIST_LINES]),
    }
    turns = [{name: rate() for name, rate in contestants.items()} for _ in range(rounds)]
    for name in contestants:
        ratios = sorted(turn[name] / turn[_BASELINE] for turn in turns)
        times = f", {statistics.median(ratios):.0f} times mBERT ({ratios[0]:.0f} to {ratios[-1]:.0f})"
        rate = statistics.median(turn[name] for turn in turns)
        yield name, f"{rate:,.0f} lines a second" + times * (name != _BASELINE)


def _rate(judge: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    start = time.perf_counter()
    for first in range(0, len(texts), LINES_A_REQUEST):
        judge(texts[first : first + LINES_A_REQUEST])
    return len(texts) / (time.perf_counter() - start)


def _waits(bilibili: Path, texts: Sequence[str], rounds: int) -> Rows:
    for (entries, is_cut), wait in player_wait.median_waits(bilibili.parent, rounds).items():
        yield (
            f"The player's extra wait in Chromium, {entries:,} entries, {'cut' if is_cut else 'withheld'}",
            f"{wait.delivered_ms:,.0f} ms; {wait.decided_ms:,.0f} ms until it may draw them",
        )
    figures = measure(texts, (bilibili / "segments" / player_wait.SEGMENTS[17_294]).read_bytes())
    yield "One live line, 99th percentile", f"{figures.live_line_p99_ms:.1f} ms"
    yield (
        "…the slowest, while the large segment is judged",
        f"{figures.slowest_live_line_meanwhile_ms:.0f} ms",
    )
    yield "Ready after launch", f"{figures.ready_seconds:.2f} s"
    yield "CPU when idle", f"{figures.idle_cpu_share:.1%} of a core"
    yield "Resident memory at start", f"{figures.start_mb:.0f} MB"
    yield f"…after the {len(texts):,} lines and the large segment", f"{figures.used_mb:.0f} MB"
    yield "…and with every model loaded", f"{figures.all_models_mb:.0f} MB"


def _endurance(texts: Sequence[str], soak_seconds: int) -> Rows:
    for run in large_files.measure(texts):
        yield (
            f"`filter` on {run.danmaku:,} danmaku",
            f"{run.seconds:.1f} s, {run.peak_resident_bytes / 1e6:.0f} MB at most",
        )
    periods = soak.soak(soak_seconds, period_seconds=soak_seconds / 10).periods
    requests, errors = sum(each.requests for each in periods), sum(each.errors for each in periods)
    memory = ", ".join(f"{each.resident_bytes / 1e6:.0f}" for each in periods)
    yield f"Twenty clients for {soak_seconds} s", f"{requests:,} requests, {errors} errors"
    yield "…memory after each tenth of that time", f"{memory} MB"


def _float_agreement(sources: Sources) -> Rows:
    items = [Item(row.text, kind=row.kind) for row in development_set(sources)]
    with tempfile.TemporaryDirectory() as scratch:
        floats = Path(shutil.copytree(MODELS, Path(scratch, "models")))
        for model in floats.glob("*/model.onnx"):
            model.write_bytes(float_graph(model))
        ours, theirs = (Pipeline(folder).judge(items, Settings()) for folder in (MODELS, floats))
    same = statistics.mean(one.hide == other.hide for one, other in zip(ours, theirs, strict=True))
    yield (
        "CUDA's float graphs, run on the CPU, hide or keep as int8 does",
        f"{same:.2%} of {len(items):,} dev lines",
    )


if __name__ == "__main__":
    main()
