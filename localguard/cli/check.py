"""The command that lists what would be hidden in files."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from localguard.cli.folders import Failures, Input
from localguard.cli.judging import Judge, Tally, judging_options
from localguard.cli.language import term, translated
from localguard.cli.report import csv_report
from localguard.cli.terminal import open_input, padded, say
from localguard.core.errors import BadInputError
from localguard.core.item import Item
from localguard.core.messages import Message
from localguard.formats.reading import source_of


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE…")
@click.option("--json", "as_json", is_flag=True, help="Print one verdict a line, for every item.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a report of every item, for Excel.")
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="With --csv: write it to this file.",
)
@judging_options
def check(
    judge: Judge, files: Sequence[str], as_json: bool, as_csv: bool, output: Path | None, column: str | None
) -> None:
    """List what would be hidden in each file, or in the files of a folder.

    A file is danmaku XML, a segment, ASS, a player's JSON, the site's comment replies, CSV, TSV, JSON Lines,
    or text with one item a line. It may be gzipped; - is standard input.
    """
    if as_json and as_csv:
        raise BadInputError("Choose either --json or --csv.")
    output = None if str(output) == "-" else output
    if output and not as_csv:
        raise BadInputError("-o goes with --csv. To write a file without its hidden lines, use `filter`.")
    failures = Failures()
    inputs = [file for name in files for file in _inputs(name, failures)]
    if output and output.exists() and any(output.resolve() == Path(file.name).resolve() for file in inputs):
        raise BadInputError(Message("The report would replace an input, {path}.", path=output))
    with ExitStack() as writing:
        report = writing.enter_context(csv_report(output)) if as_csv else None
        for number, file in enumerate(inputs, 1):
            name = translated(Message("standard input")) if file.name == "-" else file.name
            # Nothing else would tell a script which of a folder's files a verdict is from.
            origin = {"file": file.name} if file.folder else {}
            with (
                failures.of(file),
                open_input(file.name) as opened,
                source_of(opened, name, column) as source,
            ):
                file.check_wanted(source)
                tally = Tally(judge, source, number, len(inputs))
                for record, verdict in tally.verdicts(naming_bad_items=not as_json):
                    if report:
                        report(name, verdict, judge.reasons(verdict) if verdict.hide else [])
                    elif as_json:
                        say(json.dumps(verdict.as_json() | origin, ensure_ascii=False), flush=False)
                    elif verdict.hide and isinstance(item := record.item, Item):
                        categories = ",".join(map(term, judge.reasons(verdict)))
                        say(f"{_clock(item.time)}{padded(categories, 8)} {item.text}", flush=False)
                if not as_json and (output or not as_csv):
                    say(tally.summary())
                tally.check_any_was_read()
        judge.check_models()
    failures.exit_if_any()


def _inputs(name: str, failures: Failures) -> list[Input]:
    return failures.files_in(Path(name)) if name not in ("-", "") and Path(name).is_dir() else [Input(name)]


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{:3}:{:02}  ".format(*divmod(int(max(seconds, 0)), 60))
