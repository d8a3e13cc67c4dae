"""The commands that judge files, without a daemon."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import click
from tqdm import tqdm

from localguard.cli.choices import chosen_settings, saved_rules, settings_options
from localguard.cli.folders import Failures, files_in
from localguard.cli.models import model_options
from localguard.cli.parts import judge_in_parts
from localguard.cli.terminal import open_input, open_output, printable
from localguard.core.errors import BadInputError
from localguard.core.item import BadItem
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.formats.reading import DANMAKU_SUFFIXES, LINE_SUFFIXES, Source, source_of
from localguard.formats.records import Record
from localguard.pipeline import Pipeline


class _Judging:
    """One file's verdicts, with their progress and their sum."""

    def __init__(self, pipeline: Pipeline, settings: Settings, name: str, number: int, files: int) -> None:
        self._pipeline, self._settings, self._name = pipeline, settings, name
        self._label = printable(Path(name).name + (f" ({number} of {files})" if files > 1 else ""))
        self._items = self._hidden = 0
        self._categories: Counter[str] = Counter()

    def verdicts(self, source: Source) -> Iterator[tuple[Record, Verdict]]:
        rules = saved_rules()
        parts = judge_in_parts(
            source.records(), lambda items: self._pipeline.judge(items, self._settings, rules=rules)
        )
        # With `disable=None`, only a terminal gets the bar.
        with tqdm(
            desc=self._label, total=source.size, unit="B", unit_scale=True, leave=False, disable=None
        ) as bar:
            for part in parts:
                # The caller may print.
                bar.clear()
                yield from part
                self._count([verdict for _, verdict in part])
                if part:
                    bar.update(part[-1][0].place[1] - bar.n)
                    bar.refresh()
                # Or two parts would be held at once.
                part.clear()

    def reasons(self, verdict: Verdict) -> list[str]:
        hiding = filter(self._settings.hides, verdict.findings)
        return list(dict.fromkeys(finding.category for finding in hiding))

    def summary(self) -> str:
        detail = ", ".join(f"{category} {count}" for category, count in self._categories.most_common())
        share = f"{self._name}: {self._hidden} of {self._items} hidden"
        return printable(f"{share} ({detail})" if detail else share)

    def _count(self, verdicts: Sequence[Verdict]) -> None:
        hidden = [verdict for verdict in verdicts if verdict.hide]
        self._items += len(verdicts)
        self._hidden += len(hidden)
        self._categories.update(category for verdict in hidden for category in self.reasons(verdict))


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE…")
@click.option("--json", "as_json", is_flag=True, help="Print one verdict a line, for every item.")
@settings_options
@model_options
def check(
    pipeline: Pipeline,
    files: Sequence[str],
    as_json: bool,
    only: list[str] | None,
    level: int | None,
    protect: Sequence[str],
) -> None:
    """List what would be hidden in each file, or in the files of a folder.

    A file is danmaku XML, a protobuf segment (.so, .pb), JSON Lines of items (.jsonl), or text with one
    item a line; - is standard input.
    """
    settings, failures = chosen_settings(only, level, protect), Failures()
    names: list[tuple[str, dict[str, str]]] = []
    for name in files:
        if name not in ("-", "") and Path(name).is_dir():
            paths = files_in(Path(name), DANMAKU_SUFFIXES + LINE_SUFFIXES, failures)
            # Nothing else would tell a script which file a verdict is from.
            names += [(str(path), {"file": str(path)}) for path in paths]
        else:
            names.append((name, {}))
    for number, (name, origin) in enumerate(names, 1):
        judging = _Judging(pipeline, settings, name, number, len(names))
        with (
            failures.of(name),
            open_input(name) as file,
            source_of(file, "standard input" if name == "-" else name) as source,
        ):
            for _, verdict in judging.verdicts(source):
                if as_json:
                    print(printable(json.dumps(verdict.as_json() | origin, ensure_ascii=False)))
                elif isinstance(verdict.item, BadItem):
                    click.echo(printable(f"{name}: {verdict.item.error}"), err=True)
                elif verdict.hide:
                    categories = ",".join(judging.reasons(verdict))
                    print(printable(f"{_clock(verdict.item.time)}{categories:<8} {verdict.item.text}"))
            if not as_json:
                print(judging.summary())
    failures.exit_if_any()


@click.command("filter")
@click.argument("source", metavar="IN", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", required=True, metavar="OUT", type=click.Path(path_type=Path), help="May be IN itself."
)
@settings_options
@model_options
def filter_file(
    pipeline: Pipeline,
    source: Path,
    output: Path,
    only: list[str] | None,
    level: int | None,
    protect: Sequence[str],
) -> None:
    """Copy danmaku XML or a segment without the hidden items, or all such files in a folder."""
    if str(output) == "-":
        raise BadInputError("filter writes whole files only. Give -o a file or a folder, not -.")
    settings, failures = chosen_settings(only, level, protect), Failures()
    if is_folder := source.is_dir():
        if output.exists() and not output.is_dir():
            raise BadInputError(f"{source} is a folder, so {output} must be one too.")
        paths = files_in(source, DANMAKU_SUFFIXES, failures, without=output)
        targets = {path: output / path.relative_to(source) for path in paths}
    else:
        targets = {source: output / source.name if output.is_dir() else output}
    inputs = set(map(os.path.realpath, targets))
    for number, (path, target) in enumerate(targets.items(), 1):
        with failures.of(str(path)):
            in_place = os.path.realpath(target) == os.path.realpath(path)
            if not in_place and os.path.realpath(target) in inputs:
                raise BadInputError(f"{path} would replace another input, {target}. Choose another folder.")
            if is_folder:
                target.parent.mkdir(parents=True, exist_ok=True)
            judging = _Judging(pipeline, settings, str(path), number, len(targets))
            _copy_filtered(path, target, judging, in_place)
            click.echo(judging.summary(), err=True)
    failures.exit_if_any()


def _copy_filtered(path: Path, target: Path, judging: _Judging, in_place: bool) -> None:
    # The input is closed first, since Windows cannot replace a file that is open.
    with ExitStack() as writing, path.open("rb") as file, source_of(file, str(path)) as source:
        if not source.is_danmaku:
            raise BadInputError(f"{path}: filter takes danmaku XML or a protobuf segment (.so, .pb).")
        copy, position = writing.enter_context(open_output(target)), 0
        for record, verdict in judging.verdicts(source):
            if verdict.hide:
                copy.writelines(source.chunks(position, record.place[0]))
                position = record.place[1]
        copy.writelines(source.chunks(position, source.size))
        if in_place and path.stat().st_size != source.size:
            raise BadInputError(f"{path} is still being written, so it was left as it is.")


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{:3}:{:02}  ".format(*divmod(int(max(seconds, 0)), 60))
