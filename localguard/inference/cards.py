"""Asks the NVIDIA driver for its card, and says which builds of ONNX Runtime will run on it.

start.py imports this before anything is installed, so it needs only Python.
"""

import platform
import re
import subprocess
import sys
from typing import NamedTuple


class Card(NamedTuple):
    driver: int
    capability: tuple[int, int]


class _Build(NamedTuple):
    oldest_driver: int
    # The compute capabilities that its wheel has kernels for.
    on_linux: tuple[tuple[int, int], ...]
    on_windows: tuple[tuple[int, int], ...]


# Best first. packaging/NAME.txt lists each one's packages.
BUILDS = {
    "cuda13": _Build(580, ((7, 5), (8, 0), (9, 0), (12, 0)), ((7, 5), (8, 0), (12, 0))),
    "cuda12": _Build(528, ((6, 0), (7, 0), (8, 0), (9, 0)), ((5, 2), (6, 1), (7, 5), (8, 6))),
}
_TIMEOUT_SECONDS = 10


def find_card() -> Card | None:
    """The most capable one. None also for a driver so old that it cannot tell the capability."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return None
    try:
        answer = subprocess.check_output(
            ["nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_TIMEOUT_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError):
        return None
    rows = re.findall(rb"^(\d+)[.\d]*, (\d+)\.(\d+)", answer, re.MULTILINE)
    return max((Card(int(driver), (int(major), int(minor))) for driver, major, minor in rows), default=None)


def builds_for(card: Card, system: str = sys.platform) -> list[str]:
    """Best first. A kernel also runs on the later cards of its generation."""
    return [
        name
        for name, build in BUILDS.items()
        if card.driver >= build.oldest_driver
        and any(
            kernel[0] == card.capability[0] and kernel <= card.capability
            for kernel in (build.on_windows if system == "win32" else build.on_linux)
        )
    ]
