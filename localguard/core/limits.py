"""Input past these is refused."""

import re
from typing import Any

from localguard.core.errors import LimitError
from localguard.core.messages import Message

REQUEST_BYTES = 32 * 2**20
REQUEST_ITEMS = 100_000
# Parsed, a value weighs up to fifty times its bytes. An item with every field is twenty values.
REQUEST_VALUES = 15 * REQUEST_ITEMS
OBJECT_FIELDS = 1_000
FILE_BYTES = 2**30
RULES = 20_000
REGEXES = 2_000
PATTERN_CHARACTERS = 10_000
OVERRIDES = 10_000
NAMES = 200
LINKS = 100
ALIASES = 20
NAME_CHARACTERS = 50

REQUEST_TOO_LARGE = "A request holds at most 32 MB. Send it in parts."


def holds_more_values(json_text: str, most: int) -> bool:
    """Counts the commas and opening brackets outside strings, without parsing."""
    if sum(map(json_text.count, ",[{")) <= most:
        return False
    one_value = r"""(?: "(?:[^"\\]++|\\.)*+" | [^",\[{]++ )*+ [,\[{]"""
    return re.match(f"(?:{one_value}){{{most + 1}}}+", json_text, re.VERBOSE | re.DOTALL) is not None


def check_field_count(fields: dict[str, Any]) -> dict[str, Any]:
    """An `object_hook` for JSON. Validation would make an error of its own for each unknown field."""
    if len(fields) > OBJECT_FIELDS:
        raise LimitError(
            Message("An object has at most {object_fields:,} fields.", object_fields=OBJECT_FIELDS)
        )
    return fields


def check_item_count(count: int) -> None:
    if count > REQUEST_ITEMS:
        raise LimitError(
            Message("A request holds at most {limit:,} items. Send them in parts.", limit=REQUEST_ITEMS)
        )


def check_rule_count(rules: int, regexes: int) -> None:
    for count, limit, what in ((rules, RULES, Message("rules")), (regexes, REGEXES, Message("regexes"))):
        if count > limit:
            raise LimitError(
                Message(
                    "The limit is {limit:,} {what}, and this would make {count:,}. Nothing was changed.",
                    limit=limit,
                    what=what,
                    count=count,
                )
            )


def check_draft_count(drafts: list[Any]) -> None:
    """On decoded JSON, because compiling thousands of regexes only to refuse them takes seconds."""
    patterns = (
        each.get("pattern") for each in drafts if isinstance(each, dict) and each.get("type") == "regex"
    )
    check_rule_count(len(drafts), len({pattern for pattern in patterns if isinstance(pattern, str)}))


def check_override_count(count: int) -> None:
    if count > OVERRIDES:
        raise LimitError(
            Message(
                "At most {overrides:,} uploaders and series can have levels of their own.",
                overrides=OVERRIDES,
            )
        )


def check_name_count(count: int) -> None:
    if count > NAMES:
        raise LimitError(
            Message("At most {names} names can be protected. Remove one first.", names=NAMES),
            "too_many_names",
        )
