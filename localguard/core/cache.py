"""A bounded cache that several threads share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class LruCache(Generic[Key, Value]):
    """Forgets first what was used longest ago."""

    def __init__(self, capacity: int, weigh: Callable[[Key], int] = lambda _: 1) -> None:
        """The keys' weights add up to at most `capacity`."""
        self._room, self._weigh = capacity, weigh
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, keys: Iterable[Key]) -> dict[Key, Value]:
        with self._lock:
            found = {key: self._values[key] for key in keys if key in self._values}
            for key in found:
                self._values.move_to_end(key)
        return found

    def keep(self, values: Mapping[Key, Value]) -> None:
        with self._lock:
            self._room -= sum(self._weigh(key) for key in values if key not in self._values)
            self._values.update(values)
            while self._room < 0:
                self._room += self._weigh(self._values.popitem(last=False)[0])

    def get_all(
        self, keys: Iterable[Key], compute: Callable[[list[Key]], Mapping[Key, Value]]
    ) -> dict[Key, Value]:
        """`compute` gets each new key once, and leaves out those that it has no time for."""
        distinct = dict.fromkeys(keys)
        known = self.recall(distinct)
        if new := [key for key in distinct if key not in known]:
            self.keep(fresh := compute(new))
            known |= fresh
        return known
