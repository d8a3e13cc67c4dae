"""Says what a file is that no format reads, so that it is refused by name and never judged as text."""

import re

from localguard.core.messages import Message
from localguard.formats.content import BOM

FOREIGN_SUFFIXES = (
    *(".srt", ".vtt", ".lrc", ".html", ".htm", ".xls", ".xlsx", ".doc", ".docx", ".pdf"),
    *(".zip", ".7z", ".rar", ".tar", ".bz2", ".xz", ".zst", ".br", ".mp4", ".mkv", ".flv"),
)

_KINDS = {
    rb"PK\x03\x04.*(?:xl/|Content_Types|opendocument)|\xd0\xcf\x11\xe0": Message(
        "a workbook or another Office file. Save it as CSV and try again"
    ),
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar": Message(
        "an archive. Unpack it and try again"
    ),
    rb"%PDF-|\0|.{0,1024}?\n\0|(?:[^\0]{0,256}+\0){4}": Message(
        "a binary file, such as a video or a picture, and no danmaku segment"
    ),
    rb"\s*+(?i:<!doctype html|<html[\s>])": Message("a web page"),
    rb"\s*+<(?:\?xml|!--|!DOCTYPE|([A-Za-z][\w:-]*+)[^<>]*+>.*</\1>)": Message("XML, but not danmaku XML"),
    rb"\s*+(?:WEBVTT|\d++\s++\d\d:\d\d:\d\d[,.]\d++ --> )": Message("subtitles, and not danmaku"),
    rb"""(?x) \s*+ (?: \{ \s*+ "[^"\n]*+" \s*+ : | \[ \s*+ (?: [\[{] \s*+ [-"\d{\[] | "[^"\n]*+" \s*+ [,\]] )
        | (?: \{ \s*+ \} | \[ [-\d.,\s]*+ \] ) \s*+ \Z )""": Message(
        "JSON, but not danmaku or comments in a form that LocalGuard knows"
    ),
}


def kind_of(head: bytes) -> Message | None:
    """None for what may be plain text."""
    head = head.removeprefix(BOM)
    return next((kind for opening, kind in _KINDS.items() if re.match(opening, head, re.DOTALL)), None)
