"""Tunes memory for judging. Only glibc needs telling to hand freed memory back."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_is_glibc = hasattr(_libc, "gnu_get_libc_version")


def prepare_for_judging() -> None:
    """To be called after the imports, and before any thread starts."""
    # A large segment makes objects by the hundred thousand, and hardly any cycles to collect.
    gc.freeze()
    gc.set_threshold(50_000)
    if _libc and _is_glibc:
        # Each thread would get a heap that stays as large as it ever was.
        _libc.mallopt(_M_ARENA_MAX, 2)
        # These two would grow with the largest reply. A model's tensors still stay below them.
        _libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        _libc.mallopt(_M_TRIM_THRESHOLD, 16 * 2**20)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work whose many objects all die when it ends. Of two threads, the first to end resumes it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def release_freed_memory() -> None:
    if _libc and _is_glibc:
        _libc.malloc_trim(0)
