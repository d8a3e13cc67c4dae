"""The threads that all large jobs share, so that together they never take every core."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

_NAME = "localguard-worker"


def worker_count() -> int:
    """Video playback comes first, so it keeps a core where there are more than two."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(4, cores - (cores > 2))


_POOL = ThreadPoolExecutor(worker_count(), _NAME)
# A thread that returns from a model would wait five milliseconds for another's Python, its core idle.
sys.setswitchinterval(0.0002)


def spread(
    job: Callable[[Part], Result], parts: Sequence[Part], *, is_small: bool = False
) -> Iterable[Result]:
    """In order. A small job runs in its own thread: a live line must not queue behind a segment."""
    return map(job, parts) if is_small or len(parts) < 2 or _is_worker() else _POOL.map(job, parts)


def _is_worker() -> bool:
    return threading.current_thread().name.startswith(_NAME)
