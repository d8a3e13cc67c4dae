"""Goes through many files, of which some may be bad."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from localguard.cli.terminal import warn
from localguard.core.errors import BadInputError, LocalGuardError, ModelError
from localguard.core.messages import Message
from localguard.formats.base import UnknownFormatError
from localguard.formats.source import Source, suffix_of
from localguard.formats.text import PlainText

# In a folder, a file of these names must be readable; those of the second kind may be another program's.
DANMAKU_SUFFIXES = (".xml", ".so", ".pb", ".jsonl", ".ndjson")
SHARED_SUFFIXES = (".ass", ".ssa", ".json", ".csv", ".tsv", ".txt")


class Input(NamedTuple):
    name: str
    # That in which it was found. None for a file that was named.
    folder: Path | None = None

    def check_wanted(self, source: Source) -> None:
        """Any text would pass for plain text, so in a folder only its name can say that it is."""
        if self.folder and isinstance(source.format, PlainText) and suffix_of(self.name) != ".txt":
            raise UnknownFormatError(Message("{name}: text, but not named .txt.", name=self.name))


class Failures:
    """Names each as it happens, and lets the command go on."""

    def __init__(self) -> None:
        self._any = False
        # Whether any of a folder's files was worth reading.
        self._folders: dict[Path, bool] = {}

    def report(self, error: Exception | str) -> None:
        self._any = True
        warn(Message("Error: {message}", message=error))

    @contextmanager
    def of(self, file: Input) -> Iterator[None]:
        try:
            yield
        except (BrokenPipeError, ModelError):
            raise
        except (LocalGuardError, OSError) as error:
            if file.folder and _is_another_programs(file.name, error):
                warn(Message("Skipped {cause}", cause=error))
                return
            self.report(error)
        except MemoryError:
            self.report(Message("{name}: there is not enough memory for this file.", name=file.name))
        if file.folder:
            self._folders[file.folder] = True

    def files_in(self, folder: Path, without: Path | None = None) -> list[Input]:
        """At any depth, in order, but not in the subfolder `without`. Hidden files are other programs'."""
        self._folders.setdefault(folder, False)
        skipped = without and os.path.realpath(without)
        found = []
        for parent, folders, names in os.walk(folder, onerror=self.report):
            folders[:] = [
                name for name in folders if name[0] != "." and os.path.realpath(Path(parent, name)) != skipped
            ]
            found += [Path(parent, name) for name in names if name[0] != "."]
        return [Input(str(path), folder) for path in sorted(found) if not _is_special(path)]

    def exit_if_any(self) -> None:
        for folder, was_read in self._folders.items():
            if not was_read:
                self.report(Message("{folder} holds no file of danmaku or comments.", folder=folder))
        if self._any:
            raise click.exceptions.Exit(2)


def _is_another_programs(name: str, error: Exception) -> bool:
    if suffix_of(name) in DANMAKU_SUFFIXES:
        return False
    return isinstance(error, UnknownFormatError if suffix_of(name) in SHARED_SUFFIXES else BadInputError)


def _is_special(path: Path) -> bool:
    """Opening a pipe would wait for ever. A broken link is worth its error."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113 (these never raise)
