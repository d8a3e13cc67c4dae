"""Starts LocalGuard, installing it first if need be. Arguments go to the `localguard` command."""

import hashlib
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent


def prepare(name: str, extras: str = "") -> str:
    """Brings the virtual environment `name` up to date with the checkout, and gives its Python."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first thing that an old Python runs.
        sys.exit("LocalGuard needs Python 3.11 or newer: https://www.python.org/downloads/")
    folder = CHECKOUT / name
    python = str(Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)})) / "python")
    # An environment breaks when its folder moves or its Python changes.
    needs = (CHECKOUT / "pyproject.toml").read_bytes() + f"{folder} {sys.version}".encode()
    stamp = folder / f"ready-{hashlib.sha256(needs).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Installing into {folder}. This happens once, and needs the internet.", flush=True)
        venv.create(folder, clear=True, with_pip=True)
        if subprocess.call(
            [python, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=CHECKOUT
        ):
            sys.exit("The installation failed; pip says why above. Run this command again to retry.")
        stamp.touch()
    return python


if __name__ == "__main__":
    try:
        sys.exit(subprocess.call([prepare(".venv"), "-m", "localguard", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(0)
