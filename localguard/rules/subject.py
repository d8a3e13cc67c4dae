"""The part of a line that rules see, and the matcher for each type of rule."""

from collections.abc import Sequence
from typing import NamedTuple

from localguard.core.item import Item
from localguard.core.rule import Rule, RuleType
from localguard.formats.records import visible_text
from localguard.rules.examples import AllowExamples, BlockExamples
from localguard.rules.matching import Matcher
from localguard.rules.regexes import Regexes
from localguard.rules.words import Words
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, merged_count, own_words

# Cheapest first: a text that one type has matched is spared the rest.
TEXT_TYPES: tuple[RuleType, ...] = ("word", "like", "regex")

_BAS_MODE = 9


class Subject(NamedTuple):
    text: str
    # Where it starts in the item's text; None if it does not stand there as it is.
    offset: int | None


def subject_of(item: Item) -> Subject | None:
    """The text as the player would match it. None for a line that the player never matches."""
    if item.kind == "danmaku":
        if item.mode == _BAS_MODE:
            return None
        if (visible := visible_text(item.text, item.mode)) != item.text:
            return Subject(visible[:MAX_JUDGED_CHARACTERS], None)
    # pakku's count and a reply's prefix are not the sender's. An arrow alone may well be.
    if item.kind == "comment" or (item.kind == "danmaku" and merged_count(item.text) > 1):
        start, end = own_words(item.text, item.kind)
        return Subject(item.text[start:end], start)
    return Subject(item.text[:MAX_JUDGED_CHARACTERS], 0)


def matcher_for(rules: Sequence[Rule]) -> Matcher:
    """Takes rules of one type and one action."""
    patterns = [rule.pattern for rule in rules]
    if rules[0].type == "like":
        return BlockExamples(patterns) if rules[0].action == "block" else AllowExamples(patterns)
    return Words(patterns) if rules[0].type == "word" else Regexes(patterns)
