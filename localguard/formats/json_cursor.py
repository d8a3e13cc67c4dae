"""Steps through JSON of any size, and knows the byte at which each value lies."""

import json
import re
from collections.abc import Iterator
from typing import Any

from localguard.core.errors import BadInputError, LimitError
from localguard.core.messages import Message
from localguard.formats.content import Content
from localguard.formats.records import RECORD_BYTES, RECORD_TOO_LARGE, Edit, count_mark

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[ \t\r\n]*+")
_CLOSING = {"[": "]", "{": "}"}
_LONGEST_TOKEN = len("-Infinity")


class JsonCursor:
    def __init__(self, content: Content, position: int = 0) -> None:
        self.position = position
        self._content, self._offset = content, position
        # In Latin-1, so that a character's index is its byte's.
        self._window = self._load()

    def peek(self) -> str:
        """Moves past white space, and gives the character there; none at the end."""
        while True:
            index = self._index()
            space = _SPACE.match(self._window, index)
            assert space
            self.position += space.end() - index
            if space.end() < len(self._window) or space.end() == index:
                return self._window[space.end() : space.end() + 1]

    def value(self) -> Any:
        start = self.skip()
        raw = self._window[start - self._offset : self.position - self._offset].encode("latin-1")
        try:
            return _DECODER.decode(raw.decode())
        except (ValueError, RecursionError):
            raise _invalid(start) from None

    def skip(self) -> int:
        """Moves past a value, and gives its start."""
        self.peek()
        start, index = self.position, self._index()
        try:
            self.position += _DECODER.raw_decode(self._window, index)[1] - index
        except json.JSONDecodeError as error:
            at_edge = error.pos >= len(self._window) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
            if at_edge and not self._holds_the_end():
                cause = Message("the value at byte {start} is {size}", start=start, size=RECORD_TOO_LARGE)
                raise LimitError(cause) from None
            raise _invalid(self._offset + error.pos) from None
        except (ValueError, RecursionError):
            raise _invalid(start) from None
        return start

    def children(self) -> Iterator[str | int]:
        """Each key or index, with the cursor before its value, which the caller may read or leave."""
        if (closing := _CLOSING.get(self.peek())) is None:
            self.skip()
            return
        self.position += 1
        index = 0
        while self.peek() != closing:
            if index:
                self._expect(",")
            key: str | int = index
            if closing == "}":
                if self.peek() != '"':
                    raise _invalid(self.position)
                key = self.value()
                self._expect(":")
            self.peek()
            start = self.position
            yield key
            if self.position == start:
                self.skip()
            index += 1
        self.position += 1

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise _invalid(self.position)
        self.position += 1

    def _index(self) -> int:
        """Moves the window on, so that it holds any value within the limit."""
        index = self.position - self._offset
        if index < 0 or (index > RECORD_BYTES // 8 and not self._holds_the_end()):
            self._offset, index = self.position, 0
            self._window = self._load()
        return index

    def _load(self) -> str:
        return self._content.read(self._offset, self._offset + RECORD_BYTES * 9 // 8).decode("latin-1")

    def _holds_the_end(self) -> bool:
        return self._offset + len(self._window) >= self._content.size


def count_in_string(entry: bytes, offset: int, key: str | int, count: int) -> Edit | None:
    """Adds the count to the string under `key` in the object or array `entry`, which lies at `offset`."""
    cursor, edit = JsonCursor(Content.of(entry)), None
    for name in cursor.children():
        if name == key and cursor.peek() == '"':
            cursor.skip()
            end = offset + cursor.position - 1
            # A file that escapes everything may be read as ASCII.
            mark = json.dumps(count_mark(count).decode(), ensure_ascii=entry.isascii())[1:-1]
            edit = Edit(end, end, mark.encode())
    return edit


def _invalid(position: int) -> BadInputError:
    return BadInputError(Message("JSON that is cut off or damaged at byte {position}", position=position))
