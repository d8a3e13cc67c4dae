"""Writes files so that a failure never leaves half of one."""

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        # A pipe or a device must be written to, not replaced.
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".localguard-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
