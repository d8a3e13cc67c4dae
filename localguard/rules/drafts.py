"""Checks a proposed rule, and says why it cannot be one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from localguard.core.item import describe
from localguard.core.limits import PATTERN_CHARACTERS
from localguard.core.messages import Message
from localguard.core.rule import Rule, Skipped
from localguard.rules.dialects import ForeignSyntaxError, translate
from localguard.rules.regexes import syntax_error
from localguard.text.normalisation import normalise, own_words

_RULE = TypeAdapter(Rule)
_KEPT_CHARACTERS = 200
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def parse_draft(value: Any) -> Rule | Skipped:
    """Checks a decoded JSON value. A null field counts as absent, and so does an id."""
    if not isinstance(value, dict):
        return Skipped(
            "", "invalid", Message('a rule is an object, such as {"type": "word", "pattern": "…"}')
        )
    fields = {name: field for name, field in value.items() if field is not None and name != "id"}
    if fields.get("problem") == "too_slow":
        # In a backup of version 2: a line that was slow to match switched it off, not the viewer.
        del fields["problem"]
        fields["enabled"] = True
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
    if draft.type == "regex" and draft.created is None and len(pattern) <= PATTERN_CHARACTERS:
        # A regex that was saved before keeps the meaning that it had.
        try:
            pattern, comments = translate(pattern)
        except ForeignSyntaxError as error:
            reason = Message("{syntax} means something else, or nothing, to the player", syntax=str(error))
            return Skipped(pattern, "foreign_regex", reason, str(error))
        if pattern != draft.pattern and not draft.note:
            draft = replace(draft, note=(" ".join(comments) or draft.pattern)[:_KEPT_CHARACTERS])
    if draft.type == "like" and draft.created is None:
        # Neither pakku's count nor the name replied to is part of the example. A rule that was saved
        # before has lost them already, and would now lose its own words.
        pattern = pattern[slice(*own_words(pattern, "comment"))]
        pattern = pattern[slice(*own_words(pattern))]
    # Typed, a lone space is a slip. In a list, it is a rule that the player applies.
    typed = pattern if draft.origin == "imported" else pattern.strip()
    if not (normalise(pattern) if draft.type == "like" else typed):
        return Skipped(draft.pattern, "empty", Message("it is empty"))
    if len(pattern) > PATTERN_CHARACTERS:
        reason = Message("it has more than {limit:,} characters", limit=PATTERN_CHARACTERS)
        return Skipped(draft.pattern[:100], "too_long", reason)
    if _HALF_CHARACTER.search(pattern + draft.note):
        return Skipped(pattern, "invalid", Message("it holds half of a character"))
    if draft.type == "regex" and (fault := syntax_error(pattern)):
        return Skipped(
            draft.pattern, "bad_regex", Message("JavaScript cannot compile it: {error}", error=fault)
        )
    if draft.type == "sender":
        pattern = pattern.strip()
        if pattern == "0" or not re.fullmatch(r"[\w-]{1,64}", pattern, re.ASCII):
            return Skipped(
                draft.pattern, "bad_sender", Message("it is not a sender's hash, such as 83dcefb7")
            )
    if draft.type == "user":
        uid = re.fullmatch(r"\s*(?:uid\s*[:：]?\s*)?(\d{1,20})\s*", pattern, re.IGNORECASE)
        if not (uid and int(uid[1])):
            return Skipped(
                pattern, "bad_user", Message("it is not a uid, the number in the address of a user's page")
            )
        pattern = str(int(uid[1]))
    return replace(draft, pattern=pattern, person=_storable(draft.person), line=_storable(draft.line))


def _storable(text: str | None) -> str | None:
    """A stranger chose this text, so nothing in it may stop the rule from being saved."""
    return _HALF_CHARACTER.sub("\ufffd", text[:_KEPT_CHARACTERS]) if text else None
