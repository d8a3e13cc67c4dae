"""Writes the same lines in every format, as other programs do, sharing no code with the readers.

A writer takes pairs of a number and a text, and a line's bytes depend on its pair alone.
"""

import csv
import gzip
import io
import json
import zlib

from tests.support.builders import element, record, segment, xml

ASS_HEAD = """[Script Info]
{signature}
ScriptType: v4.00+
PlayResX: 1920

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: {style},SimHei,38

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
SCROLL = r"{\move(1920, 0, -200, 0)\c&H00FFFF&}"


def dialogue(text, style="R2L", start="0:00:01.00"):
    return f"Dialogue: 0,{start},0:09:00.00,{style},,0000,0000,0000,,{text}\n"


def script(*events, style="R2L", signature="Title: 第一集"):
    return (ASS_HEAD.format(style=style, signature=signature) + "".join(events)).encode()


def comment(number, text, *replies, parent=0, **more):
    return {
        "rpid": number,
        "mid": 1000 + number,
        "parent": parent,
        "member": {"uname": f"观众{number}", "level_info": {"current_level": number % 7}},
        "content": {"message": text, "jump_url": {}},
        "replies": list(replies),
    } | more


def dumped(value, **options):
    return json.dumps(value, **{"ensure_ascii": False} | options).encode()


def table(rows, separator=","):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows(rows)
    return written.getvalue().encode()


def deflated(data):
    return zlib.compress(data, wbits=-15)


def _ass(lines):
    def escaped(text):
        return text.replace("\\", "\\\u200b").replace("{", "\\{").replace("}", "\\}")

    return script(*(dialogue(SCROLL + escaped(text), start=f"0:{number:02}:00.00") for number, text in lines))


def _comments_table(lines, separator):
    rows = [[number, f"观众{number}", text, 3] for number, text in lines]
    return table([["序号", "用户名", "评论内容", "点赞数"], *rows], separator)


WRITERS = {
    "a.xml": lambda lines: xml(*(element(text, id=number, time=60 * number) for number, text in lines)),
    "a.pb": lambda lines: segment(*(record(text, id=number, time=60 * number) for number, text in lines)),
    "a.ass": _ass,
    "dandanplay.json": lambda lines: dumped(
        {
            "count": len(lines),
            "comments": [
                {"cid": number, "p": f"{60 * number},1,255,u{number}", "m": text} for number, text in lines
            ],
        }
    ),
    "dplayer.json": lambda lines: dumped(
        {"code": 0, "data": [[60 * number, 0, 255, f"u{number}", text] for number, text in lines]},
        separators=(",", ":"),
    ),
    "artplayer.json": lambda lines: dumped(
        [{"text": text, "time": 60 * number, "mode": 0, "color": "#FFF"} for number, text in lines]
    ),
    "decoded.json": lambda lines: dumped(
        {
            "elems": [
                {"idStr": str(number), "progress": 60_000 * number, "content": text} for number, text in lines
            ]
        },
        ensure_ascii=True,
    ),
    "items.json": lambda lines: dumped({"items": [{"id": number, "text": text} for number, text in lines]}),
    "replies.json": lambda lines: dumped(
        {"code": 0, "data": {"replies": [comment(number, text) for number, text in lines]}}
    ),
    "a.ndjson": lambda lines: b"".join(
        dumped({"text": text, "id": number}) + b"\n" for number, text in lines
    ),
    "a.csv": lambda lines: _comments_table(lines, ","),
    "a.tsv": lambda lines: _comments_table(lines, "\t"),
    "a.txt": lambda lines: "".join(f"{text}\r\n" for _, text in lines).encode(),
}


def _recoded(mark, encoding):
    return lambda data: (mark + data.decode()).encode(encoding)


# How a file may be saved, and how to get at its bytes again.
ENCODINGS = {
    "UTF-8": bytes,
    "UTF-8 with a mark": _recoded("\ufeff", "utf-8"),
    "UTF-16": _recoded("\ufeff", "utf-16-le"),
    "UTF-16, big end": _recoded("\ufeff", "utf-16-be"),
    "GBK": _recoded("", "gb18030"),
}
PACKINGS = {
    "plain": (bytes, bytes),
    "gzip": (gzip.compress, gzip.decompress),
    "deflate": (deflated, lambda data: zlib.decompress(data, -15)),
}
