"""Lines a second through HTTP, beside batched fp32 mBERT in the same run, and the daemon's memory."""

import random
import statistics
import tempfile
import time
from pathlib import Path

import click
from transformers import AutoModel, AutoTokenizer

from tests.daemon import Daemon, free_port
from training.data.corpus import Sources
from training.loop import keep_freed_memory
from training.options import data_command
from training.speed import batched_transformer, hardware, lines_a_second
from training.tables import publish, table

_MBERT = "google-bert/bert-base-multilingual-cased"
_REQUESTS, _LINES_A_REQUEST, _MBERT_LINES = 20, 2000, 1000


@data_command
@click.option("--publish", "to_docs", is_flag=True, help="Also write the table into docs/figures.md.")
def main(sources: Sources, work: Path, to_docs: bool) -> None:
    """Every line is a distinct real danmaku, so the daemon's cache never helps."""
    distinct = dict.fromkeys(row.text for row in sources.rows("unlabelled") if row.kind == "danmaku")
    if sources.bilibili is None or len(distinct) < _REQUESTS * _LINES_A_REQUEST:
        raise click.UsageError(
            "This needs bilibili/unlabelled.jsonl and bilibili/segments in the --data folder."
        )
    texts = random.Random(0).sample(list(distinct), _REQUESTS * _LINES_A_REQUEST)

    with tempfile.TemporaryDirectory() as home, Daemon(Path(home), free_port()) as daemon:
        memory = daemon.process.memory_info
        idle = memory().rss
        daemon.call(
            "POST", "/v1/segment?stream=large", (sources.bilibili / "segments/527533-0.pb").read_bytes()
        )
        after_segment = memory().rss
        seconds = []
        for first in range(_REQUESTS):
            start = time.perf_counter()
            items = [{"text": text} for text in texts[first::_REQUESTS]]
            reply = daemon.call("POST", "/v1/check", {"items": items})
            seconds.append(time.perf_counter() - start)
            assert len(reply["verdicts"]) == len(items)
        ours, loaded = _LINES_A_REQUEST / statistics.median(seconds), memory().rss

    keep_freed_memory()
    mbert = batched_transformer(AutoTokenizer.from_pretrained(_MBERT), AutoModel.from_pretrained(_MBERT))
    theirs = lines_a_second(mbert, texts[:_MBERT_LINES], 2)
    report = table(
        (f"On {hardware()}", ""),
        (
            (f"LocalGuard through HTTP, {_LINES_A_REQUEST:,} lines a request", f"{ours:,.0f} lines a second"),
            ("mBERT, fp32 PyTorch, batches of 32 sorted by length", f"{theirs:,.0f} lines a second"),
            ("Ratio", f"{ours / theirs:.0f}"),
            ("Daemon's resident memory at start", f"{idle / 1e6:.0f} MB"),
            ("…after the 17,294-entry segment", f"{after_segment / 1e6:.0f} MB"),
            (f"…after {len(texts):,} more lines, with its cache full", f"{loaded / 1e6:.0f} MB"),
        ),
    )
    click.echo(report)
    if to_docs:
        publish("throughput", report)


if __name__ == "__main__":
    main()
