"""How the commands read their input and write their output."""

import io
import logging
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

import click

from localguard.cli.language import translated
from localguard.core.errors import BadInputError, LocalGuardError
from localguard.core.limits import REQUEST_BYTES
from localguard.core.messages import Message, reason
from localguard.storage.files import replacing

# What a terminal would obey, or a reader of lines would split at.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u2028-\u202e\u2066-\u2069]")


class _Guarded:
    """A text stream that no control character passes, whoever writes to it."""

    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        self.unguarded.write(escaped(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info or not isinstance(record.msg, str) or not isinstance(record.args, tuple):
            print(self.format(record), file=sys.stderr)
            return
        said = translated(record.msg if isinstance(record.msg, Message) else Message(record.msg))
        values = tuple(
            translated(each) if isinstance(each, Message | Exception) else each for each in record.args
        )
        warn(said % values if values else said)


def escaped(text: str) -> str:
    """As JSON would write them, so JSON keeps its meaning. Line feeds and tabs stay."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def printable(text: str) -> str:
    """In one line, so that a stranger's text cannot pass for a line of ours."""
    return escaped(text).replace("\n", "\\u000a").replace("\t", "\\u0009")


def say(text: str | Exception, *, flush: bool = True) -> None:
    print(printable(translated(text)), flush=flush)


def warn(text: str | Exception) -> None:
    print(printable(translated(text)), file=sys.stderr, flush=True)


@contextmanager
def guarded_streams() -> Iterator[None]:
    before = sys.stdout, sys.stderr, logging.lastResort
    sys.stdout, sys.stderr, logging.lastResort = (
        _guard(sys.stdout),
        _guard(sys.stderr),
        _Warnings(logging.WARNING),
    )
    try:
        yield
    finally:
        sys.stdout, sys.stderr, logging.lastResort = before


def unguarded(stream: TextIO) -> TextIO:
    """For the progress bar, which moves the cursor."""
    return stream.unguarded if isinstance(stream, _Guarded) else stream


def _guard(stream: TextIO | None) -> Any:
    # Python leaves a closed stream as None, as under `pythonw`.
    stream = stream or _Nowhere()
    # A redirected stream on Windows has a legacy encoding, which cannot hold danmaku.
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return _Guarded(stream)


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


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
        raise LocalGuardError(
            Message("Cannot write {path}: {cause}.", path=path, cause=reason(error))
        ) from None


def write_output(path: Path, content: bytes) -> None:
    with open_output(path) as file:
        file.write(content)


def print_document(content: str) -> None:
    """JSON, XML or text. In the first two, an escaped control character is still that character."""
    if content.startswith("<"):
        content = _CONTROLS.sub(lambda control: f"&#{ord(control[0])};", content)
    print(content, end="", flush=True)


def padded(text: str, columns: int) -> str:
    """A Chinese character takes two."""
    return text + " " * (columns - sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text))
