"""Checks a proposed rule, and says why it cannot be one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from localguard.core.item import describe
from localguard.core.limits import PATTERN_CHARACTERS
from localguard.core.rule import Rule, Skipped
from localguard.rules.regexes import syntax_error
from localguard.text.normalisation import normalise, own_words

_RULE = TypeAdapter(Rule)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def parse_draft(value: Any) -> Rule | Skipped:
    """Checks a decoded JSON value. A null field counts as absent, and so does an id."""
    if not isinstance(value, dict):
        return Skipped("", "invalid", 'a rule is an object, such as {"type": "word", "pattern": "…"}')
    fields = {name: field for name, field in value.items() if field is not None and name != "id"}
    if fields.get("type") in ("sender", "user") and type(fields.get("pattern")) is int:
        fields["pattern"] = str(fields["pattern"])
    if fields.get("origin") == "imported" and fields.get("type") in ("word", "regex"):
        # The player's lists are written for danmaku; one popular list hides half of all harmless comments.
        fields.setdefault("surfaces", ["danmaku"])
    try:
        return _vetted(_RULE.validate_python(fields))
    except ValidationError as error:
        return Skipped(str(fields.get("pattern", "")), "invalid", describe(error))


def sort_out(entries: Iterable[Rule | Skipped]) -> tuple[list[Rule], list[Skipped]]:
    rules, skipped = [], []
    for entry in entries:
        if isinstance(entry, Rule):
            rules.append(entry)
        else:
            skipped.append(entry)
    return rules, skipped


def _vetted(draft: Rule) -> Rule | Skipped:
    pattern = draft.pattern
    if draft.type == "like" and draft.created is None:
        # Neither pakku's count nor the name replied to is part of the example. A rule that was saved
        # before has lost them already, and would now lose its own words.
        pattern = pattern[slice(*own_words(pattern, "comment"))]
        pattern = pattern[slice(*own_words(pattern))]
    # Typed, a lone space is a slip. In a list, it is a rule that the player applies.
    typed = pattern if draft.origin == "imported" else pattern.strip()
    if not (normalise(pattern) if draft.type == "like" else typed):
        return Skipped(draft.pattern, "empty", "it is empty")
    if len(pattern) > PATTERN_CHARACTERS:
        return Skipped(pattern[:100], "too_long", f"it has more than {PATTERN_CHARACTERS:,} characters")
    if _HALF_CHARACTER.search(pattern + draft.note):
        return Skipped(pattern, "invalid", "it holds half of a character")
    if draft.type == "regex" and (error := syntax_error(pattern)):
        return Skipped(pattern, "bad_regex", f"JavaScript cannot compile it: {error}")
    if draft.type == "sender":
        pattern = pattern.strip()
        if pattern == "0" or not re.fullmatch(r"[\w-]{1,64}", pattern, re.ASCII):
            return Skipped(draft.pattern, "bad_sender", "it is not a sender's hash, such as 83dcefb7")
    if draft.type == "user":
        uid = re.fullmatch(r"\s*(?:uid\s*[:：]?\s*)?(\d{1,20})\s*", pattern, re.IGNORECASE)
        if not (uid and int(uid[1])):
            return Skipped(pattern, "bad_user", "it is not a uid, the number in the address of a user's page")
        pattern = str(int(uid[1]))
    return replace(draft, pattern=pattern, problem=None if draft.enabled else draft.problem)
