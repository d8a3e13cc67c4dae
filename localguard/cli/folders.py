"""Goes through many files, of which some may be bad."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from localguard.cli.terminal import printable
from localguard.core.errors import LocalGuardError


class Failures:
    """Names each as it happens, and lets the command go on."""

    def __init__(self) -> None:
        self._any = False

    def report(self, error: Exception | str) -> None:
        self._any = True
        if isinstance(error, OSError) and error.filename:
            error = f"{error.filename}: {error.strerror}"
        click.echo(printable(f"Error: {error}"), err=True)

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (LocalGuardError, OSError) as error:
            self.report(error)
        except MemoryError:
            self.report(f"{name}: there is not enough memory for this file.")

    def exit_if_any(self) -> None:
        if self._any:
            raise click.exceptions.Exit(2)


def files_in(
    folder: Path, suffixes: Collection[str], failures: Failures, without: Path | None = None
) -> list[Path]:
    """At any depth, in order, but not in the subfolder `without`. Hidden files are other programs'."""
    skipped = without and os.path.realpath(without)
    found = []
    for parent, folders, names in os.walk(folder, onerror=failures.report):
        folders[:] = [
            name for name in folders if name[0] != "." and os.path.realpath(Path(parent, name)) != skipped
        ]
        paths = (Path(parent, name) for name in names if name[0] != ".")
        found += [path for path in paths if path.suffix.lower() in suffixes and not _is_special(path)]
    if not found:
        failures.report(f"{folder} holds no file that ends in {', '.join(suffixes)}.")
    return sorted(found)


def _is_special(path: Path) -> bool:
    """Opening a pipe would wait for ever. A broken link is worth its error."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113 (these never raise)
