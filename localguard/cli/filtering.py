"""The command that copies files without their hidden lines."""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from localguard.cli.folders import DANMAKU_SUFFIXES, SHARED_SUFFIXES, Failures, Input
from localguard.cli.judging import Judge, Tally, judging_options
from localguard.cli.terminal import open_output, warn
from localguard.core.errors import BadInputError, LocalGuardError
from localguard.core.messages import Message
from localguard.formats.base import UnknownFormatError
from localguard.formats.compression import GZIP
from localguard.formats.reading import source_of
from localguard.formats.source import Source, suffix_of
from localguard.formats.text import PlainText
from localguard.formats.unknown import FOREIGN_SUFFIXES


@click.command("filter")
@click.argument("origin", metavar="IN", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", required=True, metavar="OUT", type=click.Path(path_type=Path), help="May be IN itself."
)
@judging_options
def filter_file(judge: Judge, origin: Path, output: Path, column: str | None) -> None:
    """Copy a file without the hidden items, or all such files in a folder.

    It takes whatever `check` reads. The copy has the same format, encoding and compression.
    """
    if str(output) == "-":
        raise BadInputError("filter writes whole files only. Give -o a file or a folder, not -.")
    failures = Failures()
    targets = _targets(origin, output, failures)
    inputs = {os.path.realpath(file.name) for file in targets}
    for number, (file, target) in enumerate(targets.items(), 1):
        path = Path(file.name)
        in_place = os.path.realpath(target) == os.path.realpath(path)
        with failures.of(file):
            # The input is closed first, since Windows cannot replace a file that is open.
            with (
                ExitStack() as writing,
                path.open("rb") as opened,
                source_of(opened, file.name, column) as source,
            ):
                file.check_wanted(source)
                if not in_place and os.path.realpath(target) in inputs:
                    raise LocalGuardError(
                        Message(
                            "{path} would replace another input, {target}. Choose another folder.",
                            path=path,
                            target=target,
                        )
                    )
                if file.folder:
                    _prepare(source, target, in_place)
                _check_name(source, target)
                tally = Tally(judge, source, number, len(targets))
                writing.enter_context(open_output(target)).writelines(source.filtered(tally.verdicts()))
                tally.check_any_was_read()
                judge.check_models()
                if in_place and path.stat().st_size != source.saved.size:
                    raise LocalGuardError(
                        Message("{path} is still being written, so it was left as it is.", path=path)
                    )
            warn(tally.summary())
    failures.exit_if_any()


def _targets(origin: Path, output: Path, failures: Failures) -> dict[Input, Path]:
    if not origin.is_dir():
        return {Input(str(origin)): output / origin.name if output.is_dir() else output}
    if output.exists() and not output.is_dir():
        raise BadInputError(
            Message("{folder} is a folder, so {output} must be one too.", folder=origin, output=output)
        )
    return {file: output / Path(file.name).relative_to(origin) for file in failures.files_in(origin, output)}


def _prepare(source: Source, target: Path, in_place: bool) -> None:
    """For one of a folder's files. Text beside a video is more often somebody's notes than danmaku."""
    if in_place and isinstance(source.format, PlainText):
        raise UnknownFormatError(
            Message("{name}: plain text is changed in place only if you name the file.", name=source.name)
        )
    target.parent.mkdir(parents=True, exist_ok=True)


def _check_name(source: Source, target: Path) -> None:
    """A player goes by the name, and would be handed one format as another."""
    suffix, is_gzip = suffix_of(target.name), target.suffix.lower() == ".gz"
    if (suffix, is_gzip) == (suffix_of(source.name), source.name.lower().endswith(".gz")):
        return
    is_telling = suffix in (*DANMAKU_SUFFIXES, *SHARED_SUFFIXES, *FOREIGN_SUFFIXES)
    is_another_format = is_telling and suffix not in (*source.format.suffixes, suffix_of(source.name))
    if is_another_format or ((is_telling or is_gzip) and is_gzip != (source.compression == GZIP)):
        raise BadInputError(
            Message(
                "{name} is {form}, and filter converts nothing. Give {target} the ending {suffix}.",
                name=source.name,
                form=source.format.name,
                target=target,
                suffix=source.format.suffixes[0] + ".gz" * (source.compression == GZIP),
            )
        )
