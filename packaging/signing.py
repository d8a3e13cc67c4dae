"""The hook for signing. Without it, everything is built unsigned."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

# A shell command, which gets the file as its last argument.
SIGN_COMMAND = os.environ.get("LOCALGUARD_SIGN", "")


def sign(file: Path) -> None:
    if SIGN_COMMAND:
        quoted = f'"{file}"' if sys.platform == "win32" else shlex.quote(str(file))
        # Not check_call, whose error would print the command with any password in it.
        if subprocess.call(f"{SIGN_COMMAND} {quoted}", shell=True):
            sys.exit(f"LOCALGUARD_SIGN failed on {file}.")
