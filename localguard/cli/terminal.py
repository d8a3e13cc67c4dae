"""How the commands read their input and write their output."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

import click

from localguard.core.errors import BadInputError, LocalGuardError
from localguard.core.limits import REQUEST_BYTES
from localguard.storage.files import replacing

# What a terminal would obey, or a reader of lines would split at.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def open_input(name: str) -> IO[bytes]:
    if name == "-" and sys.stdin is None:
        raise BadInputError("Standard input is closed. Pipe something in, or name a file.")
    return click.open_file(name, "rb")


def read_input(name: str) -> bytes:
    """A blocklist or a backup. Of one that is too large, just enough for its reader to refuse it."""
    with open_input(name) as file:
        return file.read(REQUEST_BYTES + 1)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise LocalGuardError(f"Cannot write {path}: {error.strerror}.") from None


def write_output(path: Path, content: bytes) -> None:
    with open_output(path) as file:
        file.write(content)
