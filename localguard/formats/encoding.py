"""Turns bytes into text: UTF-8, UTF-16 with its byte order mark, or GBK."""

import codecs
import math
from typing import NamedTuple

from localguard.core.errors import BadInputError
from localguard.core.messages import Message

NOT_TEXT = Message("not text in UTF-8, UTF-16 or GBK, or damaged. Save it as UTF-8 and try again")


class Decoded(NamedTuple):
    # Without a byte order mark.
    text: str
    # A codec that keeps such a mark as U+FEFF, so decoding and encoding with it gives the same bytes.
    encoding: str


def decode(data: bytes) -> Decoded:
    # Only here, so that the daemon starts without it.
    from charset_normalizer import from_bytes

    # Danmaku look like garbage to its statistics, so they get nothing to measure: the first that fits wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "gb18030"],
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise BadInputError(NOT_TEXT, "not_utf8")
    byte_order = "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
    return Decoded(str(match), match.encoding + byte_order * (match.encoding == "utf_16"))
