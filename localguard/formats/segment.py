"""The player's protobuf replies. The outer message is walked by hand, to learn where each record lies."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any, Self

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError

from localguard.core.errors import BadInputError
from localguard.core.item import POSITIONED_MODE, BadItem, Item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints
from localguard.formats.content import Content
from localguard.formats.records import (
    ByteRange,
    Edit,
    Record,
    can_show_count,
    count_mark,
    pakku_marks,
    visible_text,
)

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
# A real reply has a handful.
_MOST_OTHER_FIELDS = 100_000
_BATCH = 1024
_HIGH_LIKED = 4
_RECORD_TAG, _TEXT_TAG = 1 << 3 | _BYTES, 7 << 3 | _BYTES
# A reply opens with a record or, if it has none, with its state or its range. Each has small numbers,
# which text has not.
_OPENING = re.compile(rb"(?:\x0a[\x80-\xff]{0,3}[\x00-\x7f][\x08\x10\x18\x32\x3a]|[\x10\x22])")
_SMALL_NUMBER = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_DAMAGED_RECORD = Message("this record is damaged")


def _reply_class(package: str, text_type: int) -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name=f"{package}.proto", package=package, syntax="proto3")
    entry = schema.message_type.add(name="Danmaku")
    for name, number, kind in (
        ("id", 1, field.TYPE_INT64),
        ("milliseconds", 2, field.TYPE_INT32),
        ("mode", 3, field.TYPE_INT32),
        ("sender", 6, text_type),
        ("content", 7, text_type),
        ("pool", 11, field.TYPE_INT32),
        ("id_text", 12, text_type),
        ("flags", 13, field.TYPE_INT32),
        ("likes", 15, field.TYPE_INT64),
    ):
        entry.field.add(name=name, number=number, type=kind, label=field.LABEL_OPTIONAL)
    schema.message_type.add(name="Reply").field.add(
        name="entries", number=1, type=field.TYPE_MESSAGE, type_name="Danmaku", label=field.LABEL_REPEATED
    )
    return message_factory.GetMessages([schema])[f"{package}.Reply"]


_Reply = _reply_class("localguard", descriptor_pb2.FieldDescriptorProto.TYPE_STRING)
# Reads text as bytes, so that one broken character does not cost the line.
_RawReply = _reply_class("localguard_raw", descriptor_pb2.FieldDescriptorProto.TYPE_BYTES)


class Segment(Format):
    name = Message("a protobuf segment")
    suffixes = (".so", ".pb")

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        head = content.head
        if not (_OPENING.match(head) and _SMALL_NUMBER.search(head)):
            return None
        try:
            first = next(_ranges(head), None)
        except BadInputError:
            return None
        return cls(content) if first is None or isinstance(_items(head, [first])[0], Item) else None

    def records(self) -> Iterator[Record]:
        """A segment holds six minutes of a video, so it is read whole."""
        return read_segment(self.content.read(0, self.content.size))

    def count_edits(self, record: Record, count: int) -> list[Edit]:
        edit = self.count_edit(record, count) if can_show_count(record.item) else None
        return [edit] if edit else []

    def count_edit(self, record: Record, count: int) -> Edit | None:
        """The whole record, since two lengths change with its text."""
        entry = self.content.read(*record.byte_range)
        body, text, position = entry[_field(entry, 0)[1] :], None, 0
        try:
            while position < len(body):
                tag, value, end = _field(body, position)
                if tag == _TEXT_TAG:
                    text = position, value, end
                position = end
        except BadInputError:
            return None
        if text is None:
            return None
        start, value, end = text
        words = body[value:end]
        for mark in pakku_marks(record.item):
            words = words.replace(mark.encode(), b"", 1)
        body = body[:start] + _with_length(_TEXT_TAG, words + count_mark(count)) + body[end:]
        return Edit(*record.byte_range, _with_length(_RECORD_TAG, body))


def read_segment(data: bytes) -> Iterator[Record]:
    """The player waits for this, so records are parsed and made in batches, with few calls for each."""
    ranges = _ranges(data)
    batches = iter(lambda: list(islice(ranges, _BATCH)), [])
    return chain.from_iterable(
        map(tuple.__new__, repeat(Record), zip(_items(data, batch), batch, strict=True)) for batch in batches
    )


def _ranges(data: bytes) -> Iterator[ByteRange]:
    position, others, size = 0, 0, len(data)
    while position < size:
        start = position
        # The usual record, with a length of one or two bytes.
        if data[start] == _RECORD_TAG and start + 2 < size and (high := data[start + 2]) < 0x80:
            low = data[start + 1]
            position += 2 + low if low < 0x80 else 3 + low - 0x80 + (high << 7)
            if position > size:
                raise _damaged(start)
        else:
            tag, _, position = _field(data, start)
            if tag != _RECORD_TAG:
                others += 1
                if others > _MOST_OTHER_FIELDS:
                    raise _damaged(start)
                continue
        yield start, position


def _items(data: bytes, ranges: list[ByteRange]) -> Sequence[Item | BadItem]:
    try:
        entries = _Reply.FromString(data[ranges[0][0] : ranges[-1][1]]).entries
    except DecodeError:
        entries = ()
    if len(entries) != len(ranges):
        return [_flawed_item(data[start:end]) for start, end in ranges]
    return [
        Item(
            visible_text(entry.content, mode) if (mode := entry.mode) == POSITIONED_MODE else entry.content,
            entry.id_text or str(entry.id),
            "danmaku",
            entry.milliseconds / 1000,
            mode,
            entry.pool,
            entry.sender,
            max(entry.likes, 0),
            entry.flags & _HIGH_LIKED != 0,
        )
        for entry in entries
    ]


def _flawed_item(record: bytes) -> Item | BadItem:
    try:
        (entry,) = _RawReply.FromString(record).entries
    except (DecodeError, ValueError):
        return BadItem(_DAMAGED_RECORD)
    text, name, sender = (
        field.decode(errors="replace") for field in (entry.content, entry.id_text, entry.sender)
    )
    time = entry.milliseconds / 1000
    return Item(
        visible_text(text, entry.mode), name or str(entry.id), "danmaku", time, entry.mode, entry.pool, sender
    )


def _field(data: bytes, start: int) -> tuple[int, int, int]:
    """Its tag, where its value starts, and where it ends."""
    tag, value = _varint(data, start)
    wire_type = tag & 7
    if tag < 8:
        raise _damaged(start)
    if wire_type == _BYTES:
        length, value = _varint(data, value)
        end = value + length
    elif wire_type == _VARINT:
        end = _varint(data, value)[1]
    elif wire_type in _FIXED_SIZES:
        end = value + _FIXED_SIZES[wire_type]
    else:
        raise _damaged(start)
    if end > len(data):
        raise _damaged(start)
    return tag, value, end


def _varint(data: bytes, start: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    raise _damaged(start)


def _with_length(tag: int, value: bytes) -> bytes:
    prefix, length = [tag], len(value)
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + value


def _damaged(position: int) -> BadInputError:
    return BadInputError(
        Message(
            "not a danmaku segment, or one that is cut off or damaged at byte {position}", position=position
        )
    )
