"""Writes files so that a failure never leaves half of one."""

import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_OPEN_FILES = Path("/proc/self/fd")


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft, which takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():
        # A pipe or a device must be written to, not replaced.
        with path.open("wb") as device:
            yield device
        return
    path = Path(os.path.realpath(path))
    prefix = f".localguard-{zlib.crc32(os.fsencode(path.name)):08x}-"
    draft = path.with_name(f"{prefix}{secrets.token_hex(4)}.tmp")
    nameless = _nameless_file(path.parent)
    if not nameless:
        # What an earlier, killed attempt at the same file left behind.
        for stray in path.parent.glob(f"{prefix}*.tmp"):
            with suppress(OSError):
                stray.unlink()
    try:
        with nameless or draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:
                # The path is absolute, but only with a descriptor does Python follow it to the file.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> BinaryIO | None:
    """It vanishes with a killed process. Linux has them, on most file systems."""
    if sys.platform == "linux" and _OPEN_FILES.exists():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
