"""What a detector remembers of the open tabs' videos and rooms, within bounds."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar


class _Memory(Protocol):
    def __len__(self) -> int: ...

    def keep_newest(self, count: int) -> None: ...


Memory = TypeVar("Memory", bound=_Memory)


class Streams(Generic[Memory]):
    """The stream that has been quiet longest is forgotten first."""

    def __init__(self, *, most_lines: int, most_lines_each: int, most_streams: int = 32) -> None:
        self._most_streams = most_streams
        self._most_lines = most_lines
        self._most_lines_each = most_lines_each
        self._streams: OrderedDict[str, tuple[Memory, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def using(
        self, name: str, new: Callable[[], Memory], is_valid: Callable[[Memory], bool] = lambda _: True
    ) -> Iterator[Memory]:
        """Only requests for the same stream wait for each other."""
        with self._lock:
            if name not in self._streams or not is_valid(self._streams[name][0]):
                self._streams[name] = new(), threading.Lock()
            self._streams.move_to_end(name)
            memory, lock = self._streams[name]
        with lock:
            yield memory
            memory.keep_newest(self._most_lines_each)
        with self._lock:
            streams = self._streams.values()
            while len(streams) > self._most_streams or sum(len(own) for own, _ in streams) > self._most_lines:
                self._streams.popitem(last=False)
