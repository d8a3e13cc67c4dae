"""Danmaku XML as it is found in the wild.

An XML parser stops at, or silently drops, what these files are full of, and cannot say where a record lies.
This scanner reads only `<d>` elements, and never expands a declared entity.
"""

import codecs
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Self

from localguard.core.errors import BadInputError, LimitError
from localguard.core.item import Item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints
from localguard.formats.content import Content
from localguard.formats.records import (
    RECORD_BYTES,
    RECORD_TOO_LARGE,
    Edit,
    Record,
    count_mark,
    number_in,
    visible_text,
)

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:\?xml|!--|!DOCTYPE|[id][\s>/])")
_ROOT_OR_RECORD = re.compile(rb"<[id][\s>/]")
_FIRST_ELEMENT = re.compile(rb"(?:<!--(?:.*?-->|.*+)|<[?!]|[^<])*+<[id][\s>/]", re.DOTALL)
_PACKED_RECORD = re.compile(rb"<d\s++p\s*+=")
_CLOSING_TAG = re.compile(rb"</d\s*+>\Z")
_NEXT = re.compile(rb"<(?:!--|(?P<record>d[\s>/]))")
# Neither reaches past the start of another, so one that is left open costs little.
_COMMENT = re.compile(rb"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->")
_CDATA = r"<!\[CDATA\[((?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+)\]\]>"
_TAG = re.compile(
    rb"""
    <d (?P<attributes> (?: \s*+ [\w:-]++ \s*+ = \s*+
        (?: " (?: [^"<]++ | <(?!/d>|d\s) )*+ " | ' (?: [^'<]++ | <(?!/d>|d\s) )*+ ' | [^\s<>]*+ ) )*+ )
    (?: (?P<empty> \s*+ /> ) | (?P<opened> [^<>]*+ > ) | )
    """,
    re.VERBOSE,
)
_BODY = re.compile(
    rb"(?P<body> (?: [^<]++ | %b | <(?! /d\s*+> | d\s++[\w:-]++\s*+= ) )*+ ) (?P<closed> </d\s*+> )?"
    % _CDATA.encode(),
    re.VERBOSE,
)
_MARKUP = re.compile(rb"</|<[a-z]++[\s>]|<d?(?:\Z|<d\s)|<!--")
_FIELDS = re.compile(rb"""(?:^|\s)p\s*+=\s*+["']?([^"']*+)""")
_ESCAPE = re.compile(_CDATA + r"|&(\w{2,4});|&#(\d{1,7});|&#[xX]([0-9a-fA-F]{1,6});")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
# id, 0, milliseconds, mode, size, colour, send time, pool, sender
_ID_FIRST = re.compile(r"\d+,\d,-?\d+,\d,[1-9]\d{0,2},-?\d+,\d{9,13},\d,[^,]*")


class Xml(Format):
    name = Message("danmaku XML")
    suffixes = (".xml",)

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        head = content.head
        is_xml = looks_like_xml(head) or hints.suffix == ".xml" or head.lstrip().startswith(b"<")
        return (
            cls(content) if is_xml and (_PACKED_RECORD.search(head) or _FIRST_ELEMENT.match(head)) else None
        )

    def records(self) -> Iterator[Record]:
        return stream_xml(self.content.chunks())

    def count_edit(self, record: Record, count: int) -> Edit | None:
        start, end = record.byte_range
        element = self.content.read(start, end)
        if closing := _CLOSING_TAG.search(element):
            end = start + closing.start()
        elif not record.item.text:
            return None
        return Edit(end, end, count_mark(count))


def looks_like_xml(data: bytes) -> bool:
    return _OPENING.match(data) is not None


def read_xml(data: bytes) -> Iterator[Record]:
    return stream_xml([data])


def stream_xml(chunks: Iterable[bytes]) -> Iterator[Record]:
    """The records are the same wherever the chunks are cut."""
    scanner = _Scanner()
    for chunk in _checked(chunks):
        scanner.window += chunk
        yield from scanner.records(before=len(scanner.window) - RECORD_BYTES)
    yield from scanner.records(before=len(scanner.window))


def _checked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    # Never told that the text has ended: a recording may stop in the middle of a character.
    decoder = codecs.getincrementaldecoder("utf-8")()
    size, tail, is_danmaku = 0, b"", False
    for chunk in chunks:
        size += len(chunk)
        try:
            decoder.decode(chunk)
        except UnicodeDecodeError as error:
            offset = size - len(error.object) + error.start
            raise BadInputError(Message("damaged or not UTF-8 at byte {offset}", offset=offset)) from None
        if not is_danmaku:
            tail = tail[-2:] + chunk
            is_danmaku = _ROOT_OR_RECORD.search(tail) is not None
        yield chunk
    if not is_danmaku:
        raise BadInputError("not danmaku XML: it has neither an <i> nor a <d> element")


class _Scanner:
    """Looks at most `RECORD_BYTES` past the start of an element, and forgets what lies behind it."""

    def __init__(self) -> None:
        self.window = bytearray()
        # These two are offsets in the file.
        self._offset = 0
        # Searching again for a closing tag that is not there would take quadratic time.
        self._unclosed_before = 0

    def records(self, before: int) -> Iterator[Record]:
        """Those that start before this offset in the window."""
        position = 0
        while (found := _NEXT.search(self.window, position, before + 3)) and found.start() < before:
            start = found.start()
            if found["record"]:
                item, position = self._element(start)
                if item:
                    yield Record(item, (self._offset + start, self._offset + position))
            else:
                position = (_COMMENT.match(self.window, start, start + RECORD_BYTES) or found).end()
        position = max(position, before)
        del self.window[:position]
        self._offset += position

    def _element(self, start: int) -> tuple[Item | None, int]:
        """With the offset where it ends."""
        window, reach = self.window, start + RECORD_BYTES
        tag = _TAG.match(window, start, reach)
        assert tag
        if tag["empty"]:
            return _item(tag["attributes"], b""), tag.end()
        if self._offset + start >= self._unclosed_before:
            rest = _BODY.match(window, tag.end(), reach)
            assert rest
            if rest["closed"]:
                return _item(tag["attributes"], rest["body"]), rest.end()
            self._unclosed_before = self._offset + rest.end()

        # With no closing tag, the text ends where other markup begins.
        markup = _MARKUP.search(window, tag.end(), reach)
        if not markup and reach <= len(window):
            raise LimitError(
                Message(
                    "the danmaku at byte {start} is {size}", start=self._offset + start, size=RECORD_TOO_LARGE
                )
            )
        body = bytes(window[tag.end() : markup.start() if markup else reach]).rstrip()
        is_record = tag["opened"] or (body and tag["attributes"])
        return _item(tag["attributes"], body) if is_record else None, tag.end() + len(body)


def _item(attributes: bytes, body: bytes) -> Item:
    found = _FIELDS.search(attributes)
    packed = "".join(found[1].decode(errors="ignore").split()) if found else ""
    fields = [*packed.split(",", 9), *[""] * 8]
    if _ID_FIRST.fullmatch(packed):
        name, _, time, mode, _, _, _, pool, sender = fields[:9]
        unit = 1000
    else:
        time, mode, _, _, _, pool, sender, name = fields[:8]
        unit = 1
    moment, mode_number = number_in(time), int(number_in(mode) or 1)
    content = _ESCAPE.sub(_unescape, body.decode(errors="ignore").replace("\r\n", "\n"))
    return Item(
        visible_text(content, mode_number),
        id=name or None,
        time=None if moment is None else moment / unit,
        mode=mode_number,
        pool=int(number_in(pool) or 0),
        sender=sender,
    )


def _unescape(match: re.Match[str]) -> str:
    verbatim, name, decimal, hexadecimal = match.groups()
    if verbatim is not None:
        return verbatim
    if name:
        return _ENTITIES.get(name, match[0])
    code_point = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code_point) if code_point <= sys.maxunicode else match[0]
