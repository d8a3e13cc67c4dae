"""What rules would do to a page's lines under the viewer's settings and saved allow rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from localguard.core.item import Item
from localguard.core.rule import Rule, Skipped
from localguard.rules.obstacles import Page
from localguard.rules.ruleset import RuleSet
from localguard.rules.senders import Senders
from localguard.rules.subject import TEXT_TYPES, matcher_for, subject_of

_EXAMPLES = 5


@dataclass
class Reach:
    # The lines that it would hide or, for an allow rule, that it matches.
    count: int = 0
    examples: list[str] = field(default_factory=list)
    # `too_slow`, or the code with which the draft would be skipped.
    problem: str | None = None
    # Lines that it matches, and that stay: allowed or the viewer's own, and else because of the settings.
    spared: int = 0
    inactive: int = 0

    def add(self, text: str) -> None:
        self.count += 1
        if len(self.examples) < _EXAMPLES and text not in self.examples:
            self.examples.append(text)


@dataclass
class Preview:
    total: int = 0
    matched: int = 0
    # Lines that the deadline left no time for. They count nowhere else.
    untried: int = 0
    rules: list[Reach] = field(default_factory=list)


class Matching(NamedTuple):
    # For each item, the indices of all rules that match it; None if there was no time.
    by_item: list[list[int] | None]
    # The regexes that took too long on some line.
    slow: set[int]


def preview(
    drafts: Sequence[Rule | Skipped], items: Sequence[Item], page: Page, saved: RuleSet, deadline: float
) -> Preview:
    """A draft that is switched off shows its reach too, but adds nothing to `matched`."""
    result = Preview(
        rules=[Reach(problem=each.code if isinstance(each, Skipped) else None) for each in drafts]
    )
    rules = [draft for draft in drafts if isinstance(draft, Rule)]
    reaches = [reach for reach in result.rules if not reach.problem]
    by_item, slow = match_all(rules, items, deadline)
    for index in slow:
        reaches[index].problem = "too_slow"

    allowances = iter(
        saved.allows([item for item, hits in zip(items, by_item, strict=True) if hits], deadline)
    )
    for item, hits in zip(items, by_item, strict=True):
        allowance = next(allowances) if hits else None
        if hits is None or (allowance and allowance.is_pending):
            result.untried += 1
            continue
        result.total += 1
        if allowance is None:
            continue
        is_allowed = bool(allowance.findings) or any(
            rules[index].action == "allow" and rules[index].enabled for index in hits
        )
        is_hidden = page.rule_hides(item, is_allowed=is_allowed)
        counted = [index for index in hits if is_hidden or rules[index].action == "allow"]
        result.matched += any(rules[index].enabled for index in counted)
        for index in hits:
            if is_hidden or rules[index].action == "allow":
                reaches[index].add(item.text)
            elif is_allowed or page.is_own(item):
                reaches[index].spared += 1
            else:
                reaches[index].inactive += 1
    return result


def match_all(rules: Sequence[Rule], items: Sequence[Item], deadline: float) -> Matching:
    """Tries every rule, on or off, on every item."""
    subjects = [subject_of(item) for item in items]
    texts = list(dict.fromkeys(subject.text for subject in subjects if subject))
    groups = defaultdict(list)
    for index, rule in enumerate(rules):
        if rule.type in TEXT_TYPES:
            groups[rule.type, rule.action].append(index)

    by_text: dict[str, list[int]] = defaultdict(list)
    undecided: set[str] = set()
    matching = Matching([], set())
    for indices in groups.values():
        matches = matcher_for([rules[index] for index in indices]).match(texts, deadline, every=True)
        undecided |= matches.undecided
        matching.slow.update(indices[pattern] for pattern, _ in matches.given_up)
        for text, hits in matches.hits.items():
            by_text[text] += [indices[hit.pattern] for hit in hits]

    senders = Senders(replace(rule, id=index) for index, rule in enumerate(rules))
    for item, subject in zip(items, subjects, strict=True):
        found = []
        if subject:
            found = [index for index in by_text.get(subject.text, ()) if item.kind in rules[index].surfaces]
            found += [rule.id for rule in senders.naming(item) if rule.id is not None]
        matching.by_item.append(None if subject and subject.text in undecided else found)
    return matching
