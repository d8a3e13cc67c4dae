"""The player's protobuf replies. The outer message is walked by hand, to learn where each record lies."""

from collections.abc import Iterator
from typing import Any

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError

from localguard.core.errors import BadInputError
from localguard.core.item import BadItem, Item
from localguard.formats.records import Record, visible_text

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
# A real reply has a handful.
_MOST_OTHER_FIELDS = 100_000
_RECORD_TAG = 1 << 3 | _BYTES


def _record_class() -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="localguard_danmaku.proto", syntax="proto3")
    message = schema.message_type.add(name="Danmaku")
    # Text is read as bytes, so that one broken character does not cost the line.
    for name, number, kind in (
        ("id", 1, field.TYPE_INT64),
        ("milliseconds", 2, field.TYPE_INT32),
        ("mode", 3, field.TYPE_INT32),
        ("sender", 6, field.TYPE_BYTES),
        ("content", 7, field.TYPE_BYTES),
        ("pool", 11, field.TYPE_INT32),
        ("id_text", 12, field.TYPE_BYTES),
    ):
        message.field.add(name=name, number=number, type=kind, label=field.LABEL_OPTIONAL)
    return message_factory.GetMessages([schema])["Danmaku"]


_Danmaku = _record_class()


def read_segment(data: bytes) -> Iterator[Record]:
    position = others = 0
    while position < len(data):
        start = position
        tag, position = _varint(data, position)
        wire_type = tag & 7
        if wire_type == _BYTES and tag >= 8:
            size, body = _varint(data, position)
            position = body + size
        elif wire_type == _VARINT and tag >= 8:
            _, position = _varint(data, position)
        elif wire_type in _FIXED_SIZES and tag >= 8:
            position += _FIXED_SIZES[wire_type]
        else:
            raise _damaged(start)
        others += tag != _RECORD_TAG
        if position > len(data) or others > _MOST_OTHER_FIELDS:
            raise _damaged(start)
        if tag == _RECORD_TAG:
            yield Record(_item(data[body:position]), (start, position))


def _item(body: bytes) -> Item | BadItem:
    try:
        record = _Danmaku.FromString(body)
    except DecodeError:
        return BadItem("this record is damaged")
    mode = record.mode
    return Item(
        visible_text(record.content.decode("utf-8", "replace"), mode),
        record.id_text.decode("utf-8", "replace") or str(record.id),
        "danmaku",
        record.milliseconds / 1000,
        mode,
        record.pool,
        record.sender.decode("utf-8", "replace"),
    )


def _varint(data: bytes, start: int) -> tuple[int, int]:
    if start < len(data) and data[start] < 0x80:
        return data[start], start + 1
    value = 0
    for count, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    raise _damaged(start)


def _damaged(position: int) -> BadInputError:
    return BadInputError(f"not a danmaku segment, or one that is cut off or damaged at byte {position}")
