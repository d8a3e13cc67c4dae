"""The time and memory of `localguard filter` on a long recording, and on one ten times as long.

With --formats, those of every format's reader and writer alone, which the models would drown.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import click
import psutil

from tests.support.daemon import ROOT
from tests.support.files import ENCODINGS, PACKINGS, WRITERS
from training.common.options import data_command
from training.data.corpus import Sources

SIZES = (100_000, 1_000_000)
# About the most that the site sends in one XML file.
USUAL_FILE = 10_000
_LINES_A_SECOND = 30
_SENDERS = 20_000
# Scrolling, bottom and top, weighted.
_MODES = (1,) * 18 + (4, 5)


class Run(NamedTuple):
    danmaku: int
    file_bytes: int
    # From launch to exit.
    seconds: float
    peak_resident_bytes: int


def measure(texts: Sequence[str], sizes: Sequence[int] = SIZES) -> list[Run]:
    """With default settings. A text comes again only after all the others, by when no cache holds it."""
    shuffled = list(dict.fromkeys(texts))
    random.Random(0).shuffle(shuffled)
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "recording.xml")
        for size in sizes:
            _record(recording, shuffled, size)
            runs.append(Run(size, recording.stat().st_size, *_filter(recording)))
    return runs


def _record(path: Path, texts: Sequence[str], size: int) -> None:
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<i>\n')
        for number in range(size):
            moment, mode, sender = number / _LINES_A_SECOND, rng.choice(_MODES), rng.randrange(_SENDERS)
            fields = f"{moment:.3f},{mode},25,16777215,1700000000000,0,{sender},{number}"
            file.write(f'<d p="{fields}">{escape(texts[number % len(texts)])}</d>\n')
        file.write("</i>\n")


def _filter(recording: Path) -> tuple[float, int]:
    output = recording.with_name("filtered.xml")
    started, home = time.perf_counter(), str(recording.with_name("home"))
    _, peak = _watched("localguard", "filter", str(recording), "-o", str(output), LOCALGUARD_HOME=home)
    return time.perf_counter() - started, peak


def _watched(module: str, *arguments: str, **environment: str) -> tuple[bytes, int]:
    """The little that it prints, and its peak memory."""
    command, peak = [sys.executable, "-m", module, *arguments], 0
    process = psutil.Popen(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE)
    # Sampled, because the kernel's own peak starts at the size of the parent, which may hold PyTorch.
    while process.poll() is None:
        time.sleep(0.02)
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return process.communicate()[0], peak


def measure_formats(texts: Sequence[str], usual: int = USUAL_FILE) -> Iterator[tuple[str, list[Run]]]:
    """The seconds leave out the start of the process."""
    one_line = [" ".join(text.split()) for text in texts]
    forms = dict(WRITERS)
    forms["gbk.xml.gz"] = lambda lines: PACKINGS["gzip"][0](ENCODINGS["GBK"](WRITERS["a.xml"](lines)))
    with tempfile.TemporaryDirectory() as folder:
        for name, write in forms.items():
            path, runs = Path(folder, name), []
            for size in (usual, 10 * usual):
                path.write_bytes(
                    write([(number, one_line[number % len(one_line)]) for number in range(size)])
                )
                printed, peak = _watched("benchmarks.copy_file", str(path))
                runs.append(Run(size, path.stat().st_size, float(printed), peak))
            yield name, runs


@data_command
@click.option("--danmaku", type=int, help=f"In the shorter file: {SIZES[0]}, or with --formats {USUAL_FILE}.")
@click.option("--formats", is_flag=True, help="Measure each format without the models.")
def main(sources: Sources, work: Path, danmaku: int | None, formats: bool) -> None:
    texts = [row.text for row in sources.rows("unlabelled") if row.kind == "danmaku"]
    if not texts:
        raise click.UsageError("This needs bilibili/unlabelled.jsonl in the --data folder.")
    if formats:
        for name, runs in measure_formats(texts, danmaku or USUAL_FILE):
            figures = (
                f"{run.file_bytes / 1e6:5.1f} MB: {run.seconds:5.2f} s, "
                f"{run.peak_resident_bytes / 1e6:5.1f} MB resident"
                for run in runs
            )
            click.echo(f"{name:<16}{'   '.join(figures)}")
        return
    danmaku = danmaku or SIZES[0]
    short, long = measure(texts, (danmaku, 10 * danmaku))
    for run in (short, long):
        click.echo(
            f"{run.danmaku:,} danmaku, {run.file_bytes / 1e6:.0f} MB: {run.seconds:.1f} s, "
            f"at most {run.peak_resident_bytes / 1e6:.0f} MB resident"
        )
    click.echo(f"Ten times the input took {long.seconds / short.seconds:.1f} times the time.")


if __name__ == "__main__":
    main()
