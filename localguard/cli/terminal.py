"""How the commands read their input and write their output."""

import re
import sys
from pathlib import Path

from localguard.errors import LocalGuardError
from localguard.files import write_atomically
from localguard.formats.reading import read_file, read_stream

# What a terminal would obey, or a reader of lines would split at.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def read_input(name: str) -> bytes:
    return read_stream(sys.stdin.buffer, "standard input") if name == "-" else read_file(Path(name))


def write_output(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise LocalGuardError(f"Cannot write {path}: {error.strerror}.") from None
