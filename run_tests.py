"""Runs the tests, installing what they need first. Arguments go to pytest, such as `-m quick`."""

import os
import shutil
import subprocess
import sys

from start import CHECKOUT, ensure_support, prepare


def get_browser(python: str) -> None:
    if shutil.which("chromium"):
        return
    # Debian's own build needs no download from anywhere else. Ubuntu has none.
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"])
    if not shutil.which("chromium") and subprocess.call(
        [python, "-m", "playwright", "install", "--with-deps", "chromium"]
    ):
        sys.exit("Could not get a browser. Install Chromium, so that `chromium` is on PATH.")


if __name__ == "__main__":
    ensure_support()
    if "-m quick" in " ".join(sys.argv):
        # An environment of its own, without PyTorch.
        interpreter = prepare(".venv-quick", "[dev]")
    else:
        interpreter = prepare(".venv-dev", "[dev,training]")
        get_browser(interpreter)
    sys.exit(subprocess.call([interpreter, "-m", "pytest", *sys.argv[1:]], cwd=CHECKOUT))
