"""Hands freed memory back to the system."""

import ctypes
import sys

# Only glibc has it, and only glibc needs it: it keeps each thread's peak for good.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    if _trim:
        _trim(0)
