"""The threads that all large jobs share, so that together they never take every core."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

_NAME = "localguard-worker"


def worker_count() -> int:
    """Video playback comes first, so it keeps a core where there are more than two."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(4, cores - (cores > 2))


_POOL = ThreadPoolExecutor(worker_count(), _NAME)


def spread(
    job: Callable[[Part], Result], parts: Sequence[Part], *, is_small: bool = False
) -> Iterable[Result]:
    """In order. A small job runs in its own thread: a live line must not queue behind a segment."""
    is_worker = threading.current_thread().name.startswith(_NAME)
    return map(job, parts) if is_small or is_worker or len(parts) < 2 else _POOL.map(job, parts)


@contextmanager
def meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """Runs `job` on a worker beside the block, and waits for it at the block's end."""
    running = _POOL.submit(job)
    yield
    running.result()
