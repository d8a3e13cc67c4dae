"""Danmaku that a converter has made into ASS subtitles.

Such a script may also hold real subtitles, danmaku art, drawings and gift boxes. Those are no records, so
nothing can touch them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self

from localguard.core.item import BOTTOM_MODE, TOP_MODE, Item
from localguard.core.messages import Message
from localguard.formats.base import Format, Hints
from localguard.formats.content import Content
from localguard.formats.lines import Line, lines_in
from localguard.formats.records import Edit, Record, number_in
from localguard.formats.text import count_at_line_end

_SCROLLING_MODE, _REVERSE_MODE = 1, 6
_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf|\s|;[^\r\n]*+)*+\[(?:Script Info|V4\+? Styles|Events)\]", re.IGNORECASE
)
_USUAL_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]

# DanmakuFactory and its kin have a style for each mode. Subtitles may be called TOP too, but never R2L.
_SCROLLING_STYLES = {"R2L": _SCROLLING_MODE, "L2R": _REVERSE_MODE}
_FIXED_STYLES = {"TOP": TOP_MODE, "BTM": BOTTOM_MODE, "Fix": TOP_MODE}
# danmaku2ass, yutto and most others have one style, and sign it or the header.
_CONVERTER = re.compile(r"dan_?ma?[ku]|biliass|bbdown|弹幕|彈幕", re.IGNORECASE)
_SIGNATURE = re.compile(r"\s*(?:;|Script Updated By|Original Script)", re.IGNORECASE)
# A notice that scrolls over real subtitles comes a few times at most.
_MANY_CROSSINGS = 20

_TOKEN = re.compile(r"\\([{}Nnh\\\u200b])|\{([^{}]*+)\}")
_ESCAPED = {"N": "\n", "n": " ", "h": " ", "\u200b": "\\"}
_NUMBER = r"\s*+(-?\d{1,9}(?:\.\d*+)?)\s*+"
_MOVE = re.compile(rf"\\move\({_NUMBER},{_NUMBER},{_NUMBER},{_NUMBER}[,)]")
_ARTWORK = re.compile(r"\\(?:p0*[1-9]|org|fr[xyz]?-?\d|fade?\(|t\(|i?clip|[kK][fo]?\d)")
_AT_THE_BOTTOM = re.compile(r"\\an?[123](?!\d)")
# How DanmakuFactory shows who wrote it.
_USER_NAME = re.compile(r"\{\\c&HBCACF7&?\}([^{}]{1,200}):(?:\\h)?(?=\{)")


class _Dialogue(NamedTuple):
    line: Line
    fields: dict[str, str]
    style: str
    tags: str


class Ass(Format):
    name = Message("ASS danmaku")
    suffixes = (".ass", ".ssa")

    @classmethod
    def recognise(cls, content: Content, hints: Hints) -> Self | None:
        return cls(content) if _OPENING.match(content.head) else None

    def records(self) -> Iterator[Record]:
        styles = self._danmaku_styles()
        for dialogue in self._dialogues():
            if dialogue.style in styles and (mode := _mode(dialogue)):
                yield Record(_item(dialogue, mode), dialogue.line.byte_range)

    def count_edit(self, record: Record, count: int) -> Edit:
        return count_at_line_end(self.content, record, count)

    def _danmaku_styles(self) -> set[str]:
        """Known by name, or by lines that cross the whole screen."""
        lines: Counter[str] = Counter()
        crossing: Counter[str] = Counter()
        unplaced = set()
        for dialogue in self._dialogues():
            lines[dialogue.style] += 1
            crossing[dialogue.style] += _direction(dialogue.tags) is not None
            if "\\move" not in dialogue.tags and "\\pos" not in dialogue.tags:
                unplaced.add(dialogue.style)

        header = self.content.head.decode("utf-8-sig", "ignore").partition("[Events]")[0]
        is_signed = any(_SIGNATURE.match(line) and _CONVERTER.search(line) for line in header.splitlines())
        styles = {
            style
            for style in lines
            if _CONVERTER.search(style)
            or (is_signed and crossing[style] and style not in unplaced)
            or crossing[style] >= max(_MANY_CROSSINGS, lines[style] / 2)
        }
        if lines.keys() & _SCROLLING_STYLES or re.search(r"(?m)^Style:\s*R2L\s*,", header):
            styles |= {*_SCROLLING_STYLES, *(_FIXED_STYLES.keys() - unplaced)}
        return styles

    def _dialogues(self) -> Iterator[_Dialogue]:
        names, in_events = _USUAL_FIELDS, False
        for line in lines_in(self.content.chunks()):
            kind, _, rest = (line.text or "").rstrip("\r\n").partition(":")
            kind = kind.strip().lower()
            if kind.startswith("["):
                in_events = kind == "[events]"
            elif in_events and kind == "format":
                names = [name.strip().lower() for name in rest.split(",")]
            elif in_events and kind == "dialogue":
                fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
                if "text" in fields:
                    tags = "".join(block for _, block in _TOKEN.findall(fields["text"]))
                    yield _Dialogue(line, fields, fields.get("style", "").strip(), tags)


def _direction(tags: str) -> int | None:
    """The mode of a line that moves level from one side of the screen out of the other."""
    if move := _MOVE.search(tags):
        from_x, from_y, to_x, to_y = map(float, move.groups())
        if from_y == to_y and min(from_x, to_x) <= 0 < max(from_x, to_x):
            return _SCROLLING_MODE if from_x > to_x else _REVERSE_MODE
    return None


def _mode(dialogue: _Dialogue) -> int | None:
    """None unless it is an ordinary danmaku."""
    if _ARTWORK.search(dialogue.tags):
        return None
    if mode := _direction(dialogue.tags) or _SCROLLING_STYLES.get(dialogue.style):
        return mode
    if "\\pos" not in dialogue.tags:
        return None
    return (
        BOTTOM_MODE if _AT_THE_BOTTOM.search(dialogue.tags) else _FIXED_STYLES.get(dialogue.style, TOP_MODE)
    )


def _item(dialogue: _Dialogue, mode: int) -> Item:
    text, sender = dialogue.fields["text"], ""
    if user := _USER_NAME.search(text):
        text, sender = text[user.end() :], user[1]
    clock = [number_in(part) for part in dialogue.fields.get("start", "").split(":")]
    match clock:
        case [float(hours), float(minutes), float(seconds)]:
            time = number_in(hours * 3600 + minutes * 60 + seconds)
        case _:
            time = None
    return Item(
        _TOKEN.sub(lambda token: _ESCAPED.get(token[1], token[1] or ""), text),
        id=str(dialogue.line.number),
        time=time,
        mode=mode,
        sender=sender,
    )
