"""How much of a page each rule would reach, before it is saved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from localguard.core.item import Item
from localguard.core.rule import Rule, Skipped
from localguard.rules.senders import Senders
from localguard.rules.subject import TEXT_TYPES, matcher_for, subject_of

_EXAMPLES = 5


@dataclass
class Reach:
    count: int = 0
    examples: list[str] = field(default_factory=list)
    # `too_slow`, or the code with which the draft would be skipped.
    problem: str | None = None


@dataclass
class Preview:
    total: int
    matched: int
    # Lines that the deadline left no time for. They count nowhere else.
    untried: int
    rules: list[Reach]


def preview(drafts: Sequence[Rule | Skipped], items: Sequence[Item], deadline: float) -> Preview:
    """A draft that is switched off shows its reach too, but adds nothing to `matched`."""
    reaches = [Reach(problem=draft.code if isinstance(draft, Skipped) else None) for draft in drafts]
    rules = {place: replace(draft, id=place) for place, draft in enumerate(drafts) if isinstance(draft, Rule)}
    subjects = [subject_of(item) for item in items]
    texts = list(dict.fromkeys(subject.text for subject in subjects if subject))

    groups = defaultdict(list)
    for place, rule in rules.items():
        if rule.type in TEXT_TYPES:
            groups[rule.type, rule.action].append(place)
    by_text: dict[str, list[int]] = defaultdict(list)
    undecided: set[str] = set()
    for places in groups.values():
        matches = matcher_for([rules[place] for place in places]).match(texts, deadline, every=True)
        undecided |= matches.undecided
        for runaway in matches.runaways:
            reaches[places[runaway]].problem = "too_slow"
        for text, hits in matches.hits.items():
            by_text[text] += [places[hit.pattern] for hit in hits if hit.pattern not in matches.runaways]

    senders, lines = Senders(rules.values()), Counter[str]()
    for item, subject in zip(items, subjects, strict=True):
        if subject and subject.text in undecided:
            lines["untried"] += 1
        elif subject:
            places = [place for place in by_text.get(subject.text, ()) if item.kind in rules[place].surfaces]
            places += [rule.id for rule in senders.naming(item) if rule.id is not None]
            lines["matched"] += any(rules[place].enabled for place in places)
            for place in places:
                _count(reaches[place], item.text)
    return Preview(len(items) - lines["untried"], lines["matched"], lines["untried"], reaches)


def _count(reach: Reach, text: str) -> None:
    reach.count += 1
    if len(reach.examples) < _EXAMPLES and text not in reach.examples:
        reach.examples.append(text)
