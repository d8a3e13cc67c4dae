"""Writes danmaku files by hand, sharing no code with the readers."""

from xml.sax.saxutils import escape


def varint(value):
    value &= 2**64 - 1
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    body = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(body)) + body


def record(text, *, id=1, time=0.0, mode=1, sender="a1", pool=0, extra=b""):
    fields = {1: id, 2: round(time * 1000), 3: mode, 4: 25, 6: sender, 7: text, 11: pool, 12: str(id)}
    return field(1, b"".join(field(number, value) for number, value in fields.items() if value) + extra)


def segment(*records):
    return b"".join(records) + field(4, varint(0) + varint(360_000))


def element(text, *, id=1, time=0.0, mode=1, sender="a1", pool=0):
    return f'<d p="{time},{mode},25,16777215,1700000000,{pool},{sender},{id},10">{escape(text)}</d>'


def xml(*elements):
    return f'<?xml version="1.0" encoding="UTF-8"?><i><chatid>7</chatid>{"".join(elements)}</i>'.encode()
