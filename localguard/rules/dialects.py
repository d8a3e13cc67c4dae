"""Rewrites regex syntax from other languages, which the player's JavaScript would refuse or misread."""

import json
import re
from functools import cache
from itertools import groupby
from typing import NamedTuple

from localguard.core.limits import PATTERN_CHARACTERS
from localguard.rules.regexes import new_engine, split_flags

# /body/flags with any letters for flags. The player unwraps only i, m and g.
FLAGGED = re.compile(r"/([^\n\r\u2028\u2029]+)/([a-zA-Z]{0,8})")

_LEADING_FLAGS = re.compile(r"(?:\(\?#[^)]*\))*+(\(\?([a-zA-Z]+)\))")
_ESCAPE = r"\\[pP](?:\{[^{}]{0,40}\}|[A-Z])|\\[xu]\{\w{0,8}\}|\\k'\w{1,40}'|\\c[a-zA-Z]|\\."
_POSIX_CLASS = r"\[:\^?[a-z]{4,6}:\]"
_TOKEN = re.compile(
    rf"\(\?#[^)]*+\)?|\(\?(?:'\w{{1,40}}'|P<|P=\w{{1,40}}\))|\{{,\d+\}}"
    rf"|\[(?:{_POSIX_CLASS}|\\.|[^\]])*+\]?|{_ESCAPE}|.",
    re.DOTALL,
)
_CLASS_TOKEN = re.compile(f"{_POSIX_CLASS}|{_ESCAPE}|.", re.DOTALL)
_JAVASCRIPT_ESCAPES = "bBcdDfknrsStuvwWx"

_SCRIPTS = (
    "Han",
    "Hiragana",
    "Katakana",
    "Hangul",
    "Bopomofo",
    "Latin",
    "Greek",
    "Cyrillic",
    "Arabic",
    "Thai",
)
_CATEGORY = re.compile("L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cf]")
_EMOJI_PROPERTIES = ("Emoji_Presentation", "Extended_Pictographic")
_ANY_CHARACTER = r"(?:[\ud800-\udbff][\udc00-\udfff]|[^\ud800-\udfff])"
_LIST_MEMBERS = """(source) => {
  const property = new RegExp(source, "u"), members = [];
  for (const [start, end] of [[0, 0xd800], [0xe000, 0x34000], [0xe0000, 0xe0200]])
    for (let point = start; point < end; point++)
      if (property.test(String.fromCodePoint(point))) members.push(point);
  return JSON.stringify(members);
}"""


class ForeignSyntaxError(ValueError):
    """Its argument is the syntax, which has no single meaning."""


class Translation(NamedTuple):
    pattern: str
    comments: list[str]


def translate(pattern: str) -> Translation:
    """The same regex for the player. One that it reads rightly comes back unchanged."""
    wrapped = FLAGGED.fullmatch(pattern)
    body, flags = wrapped.groups() if wrapped else (pattern, "")
    if leading := _LEADING_FLAGS.match(body):
        body = body[: leading.start(1)] + body[leading.end(1) :]
        flags = "".join(dict.fromkeys(flags + leading[2]))
    if unknown := [flag for flag in flags if flag not in "gimsu"]:
        raise ForeignSyntaxError(f"/{unknown[0]}")

    body_so_far, comments = "", []
    for token in _TOKEN.findall(body):
        if token.startswith("(?#") and token.endswith(")"):
            comments.append(token[3:-1])
        else:
            body_so_far += _translate_token(token, flags)
        if len(body_so_far) > PATTERN_CHARACTERS:
            # It will be refused as too long.
            break
    return Translation(_with_flags(body_so_far, flags, was_wrapped=bool(wrapped)), comments)


def _with_flags(body: str, flags: str, *, was_wrapped: bool) -> str:
    flags = re.sub("[su]", "", flags)
    if body and (was_wrapped or flags or FLAGGED.fullmatch(body)):
        wrapped = f"/{body}/{flags}"
        if split_flags(wrapped) == (body, flags):
            return wrapped
        raise ForeignSyntaxError(f"/{flags}")
    return body


def _translate_token(token: str, flags: str) -> str:
    if "u" in flags and (token in (".", r"\S", r"\W", r"\D") or token[:2] == "[^" or max(token) > "\uffff"):
        # Here the flag would change what one character is.
        raise ForeignSyntaxError("/u")
    if token[0] == "[":
        return _translate_class(token)
    if token[:2] == "{,":
        raise ForeignSyntaxError(token)
    if token[:3] == "(?'":
        return f"(?<{token[3:-1]}>"
    if token[:3] == "\\k'":
        return f"\\k<{token[3:-1]}>"
    if token[:4] == "(?P=":
        return f"\\k<{token[4:-1]}>"
    if token[:2] in (r"\p", r"\P"):
        return _property(token)
    return {
        "(?P<": "(?<",
        ".": "[^]" if "s" in flags else ".",
        r"\A": "(?<![^])" if "m" in flags else "^",
        r"\z": "(?![^])" if "m" in flags else "$",
    }.get(token) or _translate_escape(token, in_class=False)


def _translate_class(token: str) -> str:
    opening = "[^" if token.startswith("[^") else "["
    parts = _CLASS_TOKEN.findall(token, len(opening))
    properties = dict.fromkeys(part for part in parts if part[:2] in (r"\p", r"\P"))
    # Taking a property out must not give its neighbours a new meaning.
    for index, part in enumerate(parts):
        if part in properties:
            for neighbour in (index - 1, index + 1):
                if 0 <= neighbour < len(parts) and parts[neighbour] in ("-", "^"):
                    parts[neighbour] = "\\" + parts[neighbour]
    rest = "".join(_translate_escape(part, in_class=True) for part in parts if part not in properties)
    if not properties:
        return opening + rest
    members = "|".join([f"[{rest}", *map(_property, properties)])
    return f"(?:{members})" if opening == "[" else f"(?:(?!{members}){_ANY_CHARACTER})"


def _translate_escape(token: str, *, in_class: bool) -> str:
    if token[:3] in ("\\x{", "\\u{"):
        point = int(token[3:-1], 16) if re.fullmatch("[0-9a-fA-F]+", token[3:-1]) else -1
        if 0 <= point <= 0xFFFF:
            return _unit(point)
        if 0xFFFF < point <= 0x10FFFF and not in_class:
            return f"(?:{chr(point)})"
        raise ForeignSyntaxError(token)
    is_unknown = re.fullmatch(r"\\[a-zA-Z]", token) and token[1] not in _JAVASCRIPT_ESCAPES
    if is_unknown or token.startswith("[:"):
        raise ForeignSyntaxError(token)
    return token


def _property(token: str) -> str:
    name = re.sub(r"\A(?:Script=|sc=|Is)", "", token[2:].strip("{}"))
    if name in _SCRIPTS:
        name = f"Script={name}"
    elif not (_CATEGORY.fullmatch(name) or name in _EMOJI_PROPERTIES):
        raise ForeignSyntaxError(token)
    members = _spelt_out(name)
    return members if token[1] == "p" else f"(?:(?!{members}){_ANY_CHARACTER})"


@cache
def _spelt_out(name: str) -> str:
    """A Unicode property as classes of UTF-16 code units, which is how the player sees a line."""
    points = json.loads(new_engine().eval(_LIST_MEMBERS)(rf"\p{{{name}}}"))
    astral = (divmod(point - 0x10000, 0x400) for point in points if point > 0xFFFF)
    leads_by_trails: dict[str, list[int]] = {}
    for lead, pairs in groupby(astral, lambda pair: pair[0]):
        trails = _class([0xDC00 + trail for _, trail in pairs])
        leads_by_trails.setdefault(trails, []).append(0xD800 + lead)
    basic = _class([point for point in points if point <= 0xFFFF])
    return f"(?:{'|'.join([basic, *(_class(leads) + trails for trails, leads in leads_by_trails.items())])})"


def _class(units: list[int]) -> str:
    runs = ([unit for _, unit in run] for _, run in groupby(enumerate(units), lambda pair: pair[1] - pair[0]))
    return f"[{''.join(_unit(run[0]) + f'-{_unit(run[-1])}' * (len(run) > 1) for run in runs)}]"


def _unit(unit: int) -> str:
    return chr(unit) if chr(unit).isalnum() and unit > 0x7F else f"\\u{unit:04x}"
