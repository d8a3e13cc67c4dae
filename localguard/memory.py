"""Keeps glibc from holding on to freed memory. Other systems' allocators hand it back by themselves."""

import ctypes
import sys

_M_ARENA_MAX = -8

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_is_glibc = hasattr(_libc, "gnu_get_libc_version")


def share_heaps() -> None:
    """To be called before any thread starts. Each would get a heap that stays as large as it ever was."""
    if _libc and _is_glibc:
        _libc.mallopt(_M_ARENA_MAX, 2)


def release_freed_memory() -> None:
    if _libc and _is_glibc:
        _libc.malloc_trim(0)
