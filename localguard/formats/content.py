"""Bytes that can be read at any offset, without being held in memory."""

import io
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Self

from localguard.core.errors import BadInputError
from localguard.core.messages import Message, reason

HEAD_BYTES = 2**16
CHUNK_BYTES = 2**20
BOM = "\ufeff".encode()


class Content:
    """The first `size` bytes of a file, so one that is still being recorded has an end."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self.size = file, size

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(io.BytesIO(data), len(data))

    @cached_property
    def head(self) -> bytes:
        return self.read(0, HEAD_BYTES)

    @property
    def text_start(self) -> int:
        """Past the byte order mark."""
        return len(BOM) if self.head.startswith(BOM) else 0

    def read(self, start: int, end: int) -> bytes:
        try:
            self._file.seek(start)
            return self._file.read(max(min(end, self.size) - start, 0))
        except OSError as error:
            raise BadInputError(Message("cannot be read: {cause}", cause=reason(error))) from None

    def chunks(self, start: int = 0, end: int | None = None, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        """Several of these may be under way at once."""
        end = self.size if end is None else end
        for position in range(start, end, size):
            yield self.read(position, min(position + size, end))
