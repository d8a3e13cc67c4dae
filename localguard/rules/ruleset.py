"""The rules in force at one moment, and what they say of lines."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from localguard.core.cache import LruCache
from localguard.core.categories import GENTLE
from localguard.core.finding import Finding
from localguard.core.item import Item, Kind
from localguard.core.rule import Action, Rule
from localguard.rules.matching import Hit, Matcher
from localguard.rules.senders import Senders
from localguard.rules.subject import TEXT_TYPES, matcher_for, subject_of
from localguard.text.spans import Span

_CACHED_TEXTS = 30_000
_SHORT_CHARACTERS = 100


class Ruling(NamedTuple):
    # At most one by the text, then at most one by who sent it.
    findings: tuple[Finding, ...] = ()
    # The deadline came before every regex had seen the text.
    is_pending: bool = False


_NOTHING = Ruling()


class _Group:
    """Rules of one type and action, with what they said of recent texts."""

    def __init__(self, rules: tuple[Rule, ...], on_give_up: Callable[[Rule], None]) -> None:
        self.rules = rules
        self._on_give_up = on_give_up
        self._reported: set[int] = set()
        self._recent: LruCache[str | bytes, Hit | None] = LruCache(_CACHED_TEXTS)

    @cached_property
    def _matcher(self) -> Matcher:
        return matcher_for(self.rules)

    def first_hits(self, texts: Collection[str], deadline: float) -> dict[str, Hit | None]:
        """A text that there was no time for is left out."""
        keys = {text: _key(text) for text in texts}
        recalled = self._recent.recall(keys.values())
        known = {text: recalled[key] for text, key in keys.items() if key in recalled}
        if new := [text for text in texts if text not in known]:
            # Danmaku art is slow to match, and must not use up the time of the ordinary lines.
            new.sort(key=lambda text: len(text) > _SHORT_CHARACTERS)
            matches = self._matcher.match(new, deadline)
            for index in {index for index, _ in matches.given_up} - self._reported:
                self._reported.add(index)
                self._on_give_up(self.rules[index])
            for text in new:
                if text not in matches.undecided:
                    known[text] = matches.hits[text][0] if text in matches.hits else None
            self._recent.keep({keys[text]: known[text] for text in new if text in known})
        return known


class RuleSet:
    def __init__(
        self,
        rules: Iterable[Rule] = (),
        on_give_up: Callable[[Rule], None] = lambda _: None,
        previous: "RuleSet | None" = None,
    ) -> None:
        """Keeps the matchers and results of `previous` for each type of rule that has not changed.

        `on_give_up` hears of a regex the first time that it takes too long on a line.
        """
        by_action: dict[Action, list[Rule]] = defaultdict(list)
        by_group: dict[tuple[Action, Kind, str], list[Rule]] = defaultdict(list)
        for rule in rules:
            if rule.enabled:
                by_action[rule.action].append(rule)
                for kind in rule.surfaces if rule.type in TEXT_TYPES else ():
                    by_group[rule.action, kind, rule.type].append(rule)
        self._senders = {action: Senders(own) for action, own in by_action.items()}
        built = {group.rules: group for group in previous._groups.values()} if previous else {}
        self._groups: dict[tuple[Action, Kind, str], _Group] = {
            key: built.setdefault(tuple(own), _Group(tuple(own), on_give_up)) for key, own in by_group.items()
        }

    @property
    def has_allow_rules(self) -> bool:
        return "allow" in self._senders

    def blocks(self, items: Sequence[Item], deadline: float = math.inf) -> list[Ruling]:
        return self._rulings("block", items, deadline)

    def allows(self, items: Sequence[Item], deadline: float = math.inf) -> list[Ruling]:
        return self._rulings("allow", items, deadline)

    def _rulings(self, action: Action, items: Sequence[Item], deadline: float) -> list[Ruling]:
        if action not in self._senders:
            return [_NOTHING] * len(items)
        subjects = [subject_of(item) for item in items]
        texts: dict[Kind, dict[str, None]] = defaultdict(dict)
        for item, subject in zip(items, subjects, strict=True):
            if subject:
                texts[item.kind][subject.text] = None
        by_text = {kind: self._by_text(action, kind, own, deadline) for kind, own in texts.items()}

        rulings = []
        for item, subject in zip(items, subjects, strict=True):
            ruling = _NOTHING
            if subject:
                ruling = _moved(by_text[item.kind].get(subject.text, _NOTHING), subject.offset)
                if named := self._senders[action].naming(item):
                    ruling = ruling._replace(findings=(*ruling.findings, _finding(named[0], ())))
            rulings.append(ruling)
        return rulings

    def _by_text(
        self, action: Action, kind: Kind, texts: Collection[str], deadline: float
    ) -> dict[str, Ruling]:
        rulings: dict[str, Ruling] = {}
        for rule_type in TEXT_TYPES:
            if group := self._groups.get((action, kind, rule_type)):
                texts = [text for text in texts if text not in rulings]
                hits = group.first_hits(texts, deadline)
                for text in texts:
                    if text not in hits:
                        rulings[text] = Ruling(is_pending=True)
                    elif hit := hits[text]:
                        rulings[text] = Ruling((_finding(group.rules[hit.pattern], hit.spans),))
        return rulings


NO_RULES = RuleSet()


def _key(text: str) -> str | bytes:
    """Bounds what a remembered text weighs."""
    is_short = len(text) <= _SHORT_CHARACTERS
    return text if is_short else hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _finding(rule: Rule, spans: tuple[Span, ...]) -> Finding:
    return Finding("rule", GENTLE, "rule", spans, rule=rule.id, rule_type=rule.type)


def _moved(ruling: Ruling, offset: int | None) -> Ruling:
    if offset == 0 or not ruling.findings:
        return ruling
    (finding,) = ruling.findings
    spans = () if offset is None else tuple((start + offset, end + offset) for start, end in finding.spans)
    return Ruling((finding._replace(spans=spans),))
