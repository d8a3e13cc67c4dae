"""Writes files so that a failure never leaves half of one, and keeps private ones from other users."""

import os
import secrets
import shutil
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o600
_OPEN_FILES = Path("/proc/self/fd")


def make_private_folder(folder: Path, *patterns: str) -> None:
    """Makes it, and closes it and the matching files to other users. Windows closes only a new folder."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in (folder, *(file for pattern in patterns for file in folder.glob(pattern))):
        # Some file systems have no modes.
        with suppress(OSError):
            mode = stat.S_IMODE(path.stat().st_mode)
            # A sticky folder, such as /tmp, is everybody's.
            if sys.platform != "win32" and mode & 0o077 and not mode & stat.S_ISVTX:
                path.chmod(mode & 0o700)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A draft, which takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():
        # A pipe or a device must be written to, not replaced.
        with path.open("wb") as device:
            yield device
        return
    path = Path(os.path.realpath(path))
    prefix = f".localguard-{zlib.crc32(os.fsencode(path.name)):08x}-"
    draft = path.with_name(f"{prefix}{secrets.token_hex(4)}.tmp")
    mode = PRIVATE if private else 0o666
    nameless = _nameless_file(path.parent, mode)
    if not nameless:
        # What an earlier, killed attempt at the same file left behind.
        for stray in path.parent.glob(f"{prefix}*.tmp"):
            with suppress(OSError):
                stray.unlink()
    try:
        with nameless or open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:
                # The path is absolute, but only with a descriptor does Python follow it to the file.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
        if path.exists() and not private:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path, mode: int) -> BinaryIO | None:
    """It vanishes with a killed process. Linux has them, on most file systems."""
    if sys.platform == "linux" and _OPEN_FILES.exists():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode), "wb")
    return None
