"""Where the fuzzer starts, and what it splices in: coverage cannot guide it through a regex or through C."""

import json

from tests.support.builders import element, field, record, segment, xml
from tests.support.files import ENCODINGS, PACKINGS, SCROLL, WRITERS, comment, dialogue, dumped, script, table

_BACKUP = {
    "localguard_backup": 2,
    "settings": {
        "enabled": True,
        "levels": {"junk": 3},
        "comments": "fold",
        "overrides": [{"scope": "uploader", "id": "7", "name": "甲", "levels": {"ad": 0}}],
    },
    "names": [{"name": "乙", "aliases": ["丙"]}],
    "rules": [
        {"type": "like", "pattern": "前排", "surfaces": ["live"], "note": "注", "created": 1.5},
        {"type": "regex", "pattern": "^a+", "action": "allow", "enabled": False, "problem": "too_slow"},
        {"type": "user", "pattern": "33", "origin": "imported"},
    ],
}
_ITEM = {"text": "好", "id": 1, "kind": "live", "time": 2, "sender": "a", "count": 2, "protect": ["甲"]}
_ROWS = [{"type": number, "filter": text, "opened": True} for number, text in enumerate(("前排", "a+", "1f"))]
_ART = '[0,0,"1-1",4,"字"]'
_LINES = [(1, "好"), (2, '{"坏",}'), (3, "啊")]
_THREAD = comment(1, "甲", comment(2, "乙", parent=1), comment(3, "丙", parent=2))

SEEDS = {
    **{
        name: [WRITERS[f"{name}.json"](_LINES)]
        for name in ("dandanplay", "dplayer", "artplayer", "decoded", "items")
    },
    "replies": [dumped({"data": {"replies": [_THREAD, comment(4, "丁")], "top": {"upper": _THREAD}}})],
    "ass": [
        WRITERS["a.ass"](_LINES),
        script(dialogue(r"{\an2\pos(1,2)}好", "BTM"), dialogue(SCROLL + r"{\p1}m")),
    ],
    "table": [
        WRITERS["a.csv"](_LINES),
        table([["题"], ["rpid", "parent", "progress", "text"], [1, 1, 5, "a\nb"]], ";"),
    ],
    "any_file": [
        *(write(_LINES) for write in WRITERS.values()),
        *(encode(WRITERS["a.xml"](_LINES)) for encode in ENCODINGS.values()),
        PACKINGS["deflate"][0](WRITERS["a.xml"](_LINES)),
    ],
    "xml": [
        xml(element("好<&"), "<!-- 注 -->", element(_ART, mode=7)),
        '<i><d p="7,0,12500,5,25,0,1700000000,1,ab"><![CDATA[字]]>&#65;</d><d p="1">开<gift a="b"/>'.encode(),
    ],
    "segment": [segment(record("好", time=1.5), record(_ART, mode=7, pool=1, extra=field(40, 1)))],
    "lines": ["\ufeff泪目\r\n\r好\n".encode(), json.dumps(_ITEM).encode()],
    "blocklist": [
        json.dumps(_ROWS).encode(),
        json.dumps({"dmSetting": {}, "blockList": _ROWS}).encode(),
        b'<filters><item enabled="true">t=a&amp;</item><item>r=/a+/i</item><item>u=1f</item></filters>',
        "前排\r\n\n/(?#注)\\A[\\p{Han}a](?'n'b)\\k'n'\\x{41}.\\z/is\n".encode(),
    ],
    "backup": [json.dumps(_BACKUP).encode()],
    "normaliser": [text.encode() for text in ("回复 @甲 : Ｓ.b 腦·殘", "↑₍₃₎ 好好好好好好好 é ﷺ [x2]")],
}

FRAGMENTS = [
    text.encode()
    for text in (
        *("<d ", "<d>", "<d/>", "</d>", '<d p="', "<!--", "-->", "<![CDATA[", "]]>", "&#x41;", "&#10;", "&#"),
        *("{", "}", "\\N", "\\{", '"', '""', ",", ":", "[", "]", "null,", "Dialogue: ", "Format: Text"),
        *("<item>", "</item>", '<!DOCTYPE filters [<!ENTITY a "b">]>', "&a;", "1e999", "nan", "\\ud800"),
        *(
            "\r\n",
            "\n ",
            "\ufeff",
            "\u200b",
            "\u0301",
            "\u2028",
            "\u3164",
            "好",
            "😀",
            "ﬃ",
            "İ",
            "[x3]",
            "₍₂₎",
        ),
    )
]
JSON_VALUES = [
    *(None, True, 0, -1, 2**63, 10**400, 1.5, float("inf"), float("nan"), [], [[]], {}, {"a": {}}),
    *(
        "",
        " ",
        "0",
        "\0",
        "\ud800",
        "a\n ",
        "\r",
        "回复 @甲 :回复 @乙 :好",
        "[x2][x3]好",
        "好" * 300,
        "١",
        "(",
    ),
]
