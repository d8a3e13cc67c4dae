"""Phrases that several of the viewer's examples share, to offer as word rules. Nothing here saves one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from localguard.core.rule import SURFACES, Rule
from localguard.text.normalisation import normalise
from localguard.text.wording import wording_key

_MOST_SUGGESTIONS = 5
_RECENT_EXAMPLES, _READ_CHARACTERS, _LONGEST_PHRASE = 200, 200, 12
_EMOTE = re.compile(r"\[[^\[\]]{1,30}\]")
_RUN_OF_WORDS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+|[a-z]{3,}")
_PARTICLES = "的了是啊呀吧吗呢哦啦"
# A phrase of these alone is in all kinds of lines.
_COMMON = frozenset(
    f"{_PARTICLES}我你他她它们这那不没有在就都也还又很好太真个一么什怎为哈嘛"
    "来去到说看要会能可以人大上下得着和与但最想觉知道样点多过把被给对"
)


class Suggestion(NamedTuple):
    draft: Rule
    examples: list[Rule]


def suggest_words(rules: Sequence[Rule]) -> list[Suggestion]:
    """The most widely shared first. A phrase that holds the word of a rule, on or off, is not offered."""
    marked = [rule for rule in rules if (rule.type, rule.action, rule.enabled) == ("like", "block", True)]
    # One line marked in two spellings is one example.
    distinct = {wording_key(normalise(rule.pattern)): rule for rule in marked[-_RECENT_EXAMPLES:]}
    holders = defaultdict(list)
    for example in distinct.values():
        for phrase in set(_phrases(example.pattern)):
            holders[phrase].append(example)
    shared = [phrase for phrase, own in holders.items() if len(own) >= _examples_needed(phrase)]
    words = [rule.pattern.lower() for rule in rules if rule.type == "word"]

    suggestions, explained = [], set[int | None]()
    for phrase in sorted(shared, key=lambda phrase: (-len(holders[phrase]), -len(phrase), phrase)):
        examples = holders[phrase]
        if explained.issuperset(example.id for example in examples):
            continue
        explained.update(example.id for example in examples)
        if not any(word in phrase for word in words):
            surfaces = tuple(kind for kind in SURFACES if any(kind in each.surfaces for each in examples))
            suggestions.append(Suggestion(Rule("word", phrase, surfaces=surfaces), examples))
        if len(suggestions) == _MOST_SUGGESTIONS:
            break
    return suggestions


def _phrases(text: str) -> Iterator[str]:
    """As they were written, since a word rule normalises nothing."""
    for run in _RUN_OF_WORDS.findall(_EMOTE.sub(" ", text[:_READ_CHARACTERS].lower())):
        if run.isascii():
            yield run
            continue
        for start in range(len(run)):
            for end in range(start + 2, min(len(run), start + _LONGEST_PHRASE) + 1):
                if _weight(phrase := run[start:end].strip(_PARTICLES)) >= 2:
                    yield phrase


def _examples_needed(phrase: str) -> int:
    return 2 if _weight(phrase) > 2 and not phrase.isascii() else 3


def _weight(phrase: str) -> int:
    return len(set(phrase) - _COMMON)
