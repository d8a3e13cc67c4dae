"""Danmaku XML as it is found in the wild.

An XML parser stops at, or silently drops, what these files are full of, and cannot say where a record lies.
This scanner reads only `<d>` elements, and never expands a declared entity.
"""

import codecs
import math
import re
import sys
from collections.abc import Iterator

from localguard.errors import BadInputError
from localguard.formats.records import Record, visible_text
from localguard.item import Item

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:\?xml|!--|!DOCTYPE|[id][\s>/])")
_ROOT_OR_RECORD = re.compile(rb"<[id][\s>/]")
_NEXT = re.compile(rb"<!--(?:(?!<!--).)*?-->|(?P<record><d[\s>/])", re.DOTALL)
_RECORD = re.compile(
    rb"""
    <d (?P<attributes> (?: \s*+ [\w:-]++ \s*+ = \s*+
        (?: " (?: [^"<]++ | <(?!/d>|d\s) )*+ " | ' (?: [^'<]++ | <(?!/d>|d\s) )*+ ' | [^\s<>]*+ ) )*+ )
    (?: \s*+ /> |
        (?P<opened> [^<>]*+ > )?
        (?P<body> (?: [^<]++
                    | <!\[CDATA\[ (?:(?!<!\[CDATA\[).)*? \]\]>
                    | <(?! /d\s*+> | d\s++[\w:-]++\s*+= ) )*+ )
        (?P<closed> </d\s*+> )? )
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKUP = re.compile(rb"</|<[a-z]++[\s>]|<d?\Z|<!--")
_FIELDS = re.compile(rb"""(?:^|\s)p\s*+=\s*+["']?([^"']*+)""")
_ESCAPE = re.compile(
    r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>|&(\w{2,4});|&#(\d{1,7});|&#[xX]([0-9a-fA-F]{1,6});", re.DOTALL
)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
# id, 0, milliseconds, mode, size, colour, send time, pool, sender
_ID_FIRST = re.compile(r"\d+,\d,-?\d+,\d,[1-9]\d{0,2},-?\d+,\d{9,13},\d,[^,]*")


def looks_like_xml(data: bytes) -> bool:
    return _OPENING.match(data) is not None


def read_xml(data: bytes) -> Iterator[Record]:
    try:
        # Not final: a recording may stop in the middle of a character.
        codecs.utf_8_decode(data, "strict", False)
    except UnicodeDecodeError as error:
        raise BadInputError(
            f"not UTF-8 text (at byte {error.start}). Save it as UTF-8 and try again"
        ) from None
    if not _ROOT_OR_RECORD.search(data):
        raise BadInputError("not danmaku XML: it has neither an <i> nor a <d> element")

    position = 0
    while found := _NEXT.search(data, position):
        position = found.end()
        match = _RECORD.match(data, found.start()) if found["record"] else None
        if match is None:
            continue
        body, position = match["body"] or b"", match.end()
        if match["body"] is not None and not match["closed"]:
            # With no closing tag, the text ends where other markup begins.
            body = _MARKUP.split(body, maxsplit=1)[0].rstrip()
            position = match.start("body") + len(body)
            if not (match["opened"] or (body and match["attributes"])):
                continue
        yield Record(_item(match["attributes"], body), (match.start(), position))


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
    moment, mode_number = _number(time), int(_number(mode) or 1)
    content = _ESCAPE.sub(_unescape, body.decode(errors="ignore").replace("\r\n", "\n"))
    return Item(
        visible_text(content, mode_number),
        id=name or None,
        time=None if moment is None else moment / unit,
        mode=mode_number,
        pool=int(_number(pool) or 0),
        sender=sender,
    )


def _number(field: str) -> float | None:
    try:
        value = float(field)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _unescape(match: re.Match[str]) -> str:
    verbatim, name, decimal, hexadecimal = match.groups()
    if verbatim is not None:
        return verbatim
    if name:
        return _ENTITIES.get(name, match[0])
    code_point = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code_point) if code_point <= sys.maxunicode else match[0]
