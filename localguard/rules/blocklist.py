"""Blocklists: the player's JSON and XML exports, its profile in the page's storage, and plain text."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape

from localguard.core.errors import BadInputError, LimitError
from localguard.core.limits import REGEXES, RULES, check_rule_count
from localguard.core.messages import Message
from localguard.core.rule import Rule, Skipped
from localguard.core.senders import hash_of
from localguard.formats.documents import MOST_VALUES, TOO_MANY_VALUES, document_json, document_text
from localguard.rules.dialects import FLAGGED
from localguard.rules.drafts import parse_draft

Format = Literal["json", "xml"]

# In the order of the JSON list's numbers.
_TYPES = ("word", "regex", "sender")
_PREFIXES = ("t=", "r=", "u=")
_OFF = ("false", "0", "0.0")
_NOT_A_LIST = (
    Message(
        "This is not a blocklist. Use the player's JSON or XML export, or text with one word "
        "or /regex/ a line."
    ),
    "not_a_blocklist",
)
# A list of words may well begin with [doge] or <3.
_XML_START = re.compile(r"<(?:[?!]|[A-Za-z][\w:.-]*(?:[\s/>]|\Z))")
_JSON_START = re.compile(r'\[\s*(?:[\[\]{"]|\d+\s*,|\Z)|\{\s*(?:["}]|\Z)')
# Binary files, subtitles, and JSON or XML with other text in front.
_NOT_WORDS = re.compile(
    r"[\x00-\x08\x0e-\x19]|\A\[Script Info\]|\d\d[,.]\d{3} --> \d"
    r'|"(?:filter|localguard_backup)"\s*:|</(?:item|filters|d)>'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Written as escapes, since an export may go to a terminal.
_CONTROLS = re.compile("[\r\n\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# An editor's indentation is no part of a rule. A space at its end may be.
_INDENTATION = re.compile(r"\n[ \t]++\Z")
_REGEX_SYNTAX = re.compile(r"\(\?#|\\[dswDSW1]|\.[*+]|\{\d*,\d*\}|\[.+\].*[|?]|\w\|\w+\|\w|\A\^.+\$\Z")


def read_blocklist(data: bytes, *, words_are_regexes: bool = False) -> list[Rule | Skipped]:
    """Drafts, in order. The Flash player ran every keyword as a regex, which `words_are_regexes` repeats."""
    text = document_text(data)
    read = (
        _xml_entries
        if _XML_START.match(text)
        else _json_entries
        if _JSON_START.match(text)
        else _text_entries
    )
    entries = list(read(text))
    for entry in entries:
        if words_are_regexes and isinstance(entry, dict) and entry["type"] == "word":
            entry["type"] = "regex"
    listed = {entry["pattern"] for entry in entries if isinstance(entry, dict) and entry["type"] == "regex"}
    drafts, compiled = [], set()
    for entry in entries:
        drafts.append(draft := entry if isinstance(entry, Skipped) else parse_draft(entry))
        if isinstance(draft, Rule) and draft.type == "regex":
            compiled.add(draft.pattern)
            if len(compiled) > REGEXES:
                # Compiling the rest would take seconds, and change nothing.
                check_rule_count(0, len(listed))
    return drafts


def count_regex_like_words(rules: Sequence[Rule]) -> int:
    """Keywords that were probably written for the Flash player, and that match nothing as they stand."""
    return sum(rule.type == "word" and bool(_REGEX_SYNTAX.search(rule.pattern[:200])) for rule in rules)


def write_blocklist(rules: Sequence[Rule], form: Format) -> tuple[str, list[Skipped]]:
    rows, skipped = [], []
    for rule in rules:
        if obstacle := _obstacle(rule, form):
            skipped.append(Skipped(rule.pattern, *obstacle))
            continue
        number = _TYPES.index("sender" if rule.type == "user" else rule.type)
        pattern = hash_of(rule.pattern) if rule.type == "user" else rule.pattern
        # The player knows only the hash. The uid beside it brings the rule back as it went.
        uid = {"uid": rule.pattern} if rule.type == "user" else {}
        if form == "json":
            row = {"type": number, "filter": pattern, "opened": rule.enabled, "id": rule.id, **uid}
            rows.append(
                _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(row, ensure_ascii=False))
            )
        else:
            content = _PREFIXES[number] + _CONTROLS.sub(lambda found: f"&#{ord(found[0])};", escape(pattern))
            attributes = {"enabled": str(rule.enabled).lower(), **uid}
            written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
            rows.append(f"<item {written}>{content}</item>")
    if form == "json":
        return "[" + ",".join(f"\n  {row}" for row in rows) + "\n]\n", skipped
    return "<filters>" + "".join(f"\n  {row}" for row in rows) + "\n</filters>\n", skipped


def _obstacle(rule: Rule, form: Format) -> tuple[str, str] | None:
    if rule.type == "like":
        return "like_rule", Message("the player's list cannot hold an example line")
    if rule.type == "name":
        return "name_rule", Message("the player's list cannot match a name")
    if rule.action == "allow":
        return "allow_rule", Message("the player's list cannot allow")
    if "danmaku" not in rule.surfaces:
        return "not_danmaku", Message("it does not apply to video danmaku")
    if form == "xml" and (_NOT_IN_XML.search(rule.pattern) or _INDENTATION.search(rule.pattern)):
        return "not_xml", Message("XML cannot hold one of its characters; JSON can")
    return None


def _text_entries(text: str) -> Iterator[dict[str, Any] | Skipped]:
    if not text:
        raise BadInputError("The file is empty.", "not_a_blocklist")
    if _NOT_WORDS.search(text):
        _refuse()
    # Lists are joined by pasting, which leaves byte order marks inside.
    stripped = (line.strip().strip("\ufeff") for line in io.StringIO(text, newline=None))
    lines = list(islice(filter(None, stripped), RULES + 1))
    if len(lines) > RULES:
        raise LimitError(TOO_MANY_VALUES)
    for line in lines:
        yield _entry(_TYPES.index("regex" if FLAGGED.fullmatch(line) else "word"), line, True)


def _xml_entries(text: str) -> Iterator[dict[str, Any] | Skipped]:
    items = _xml_items(text)
    check_rule_count(len(items), 0)
    for pieces, attributes in items:
        content = _INDENTATION.sub("", "".join(pieces).lstrip())
        if content[:2] in _PREFIXES:
            yield _entry(
                _PREFIXES.index(content[:2]), content[2:], attributes.get("enabled"), attributes.get("uid")
            )
        else:
            yield Skipped(content, "unknown_type", Message("it does not begin with t=, r= or u="))


def _xml_items(text: str) -> list[tuple[list[str], dict[str, str]]]:
    """Each item's text and attributes. A tree would repeat namespaces and nested text without bound."""
    items: list[tuple[list[str], dict[str, str]]] = []
    # Where the text of each open element goes.
    texts: list[list[str]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if not texts and name != "filters":
            _refuse()
        texts.append([] if name == "item" or not texts else texts[-1])
        if name == "item":
            items.append((texts[-1], attributes))

    if text.count("<") + text.count('="') + text.count("='") > MOST_VALUES:
        raise LimitError(TOO_MANY_VALUES)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: texts.pop()
    parser.CharacterDataHandler = lambda piece: texts[-1].append(piece)
    # No list declares anything, and entities or default attributes can be made to fill the memory.
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = _refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise BadInputError(
            Message(
                "The file is not valid XML: {error}. In a rule, write & as &amp; and < as &lt;.", error=error
            ),
            "bad_xml",
        ) from None
    return items


def _refuse(*_: object) -> NoReturn:
    raise BadInputError(*_NOT_A_LIST)


def _json_entries(text: str) -> Iterator[dict[str, Any] | Skipped]:
    rows = document_json(text)
    if isinstance(rows, dict):
        if "localguard_backup" in rows:
            raise BadInputError(
                "This is a LocalGuard backup, not a blocklist. Restore it instead.", "is_a_backup"
            )
        # The player keeps its profile before it has any rules.
        rows = rows.get("blockList", rows.get("rules", [] if "dmSetting" in rows else None))
    if not isinstance(rows, list) or (rows and not any(map(_is_row, rows))):
        raise BadInputError(*_NOT_A_LIST)
    check_rule_count(len(rows), 0)
    for row in rows:
        if not _is_row(row):
            yield Skipped(str(row)[:100], "invalid", Message('it has no "filter" text'))
        elif row.get("type") in (0, 1, 2, "0", "1", "2"):
            yield _entry(int(row["type"]), str(row["filter"]), row.get("opened"), row.get("uid"))
        else:
            yield Skipped(str(row["filter"]), "unknown_type", Message('its "type" is not 0, 1 or 2'))


def _is_row(row: Any) -> bool:
    return isinstance(row, dict) and type(row.get("filter")) in (str, int)


def _entry(number: int, pattern: str, switch: Any, uid: Any = None) -> dict[str, Any]:
    enabled = str(switch).strip().lower() not in _OFF
    if _TYPES[number] == "sender" and isinstance(uid, str) and hash_of(uid) == pattern:
        return {"type": "user", "pattern": uid, "enabled": enabled, "origin": "imported"}
    return {"type": _TYPES[number], "pattern": pattern, "enabled": enabled, "origin": "imported"}
