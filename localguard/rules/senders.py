"""The rules that name a sender."""

import math
from collections import defaultdict
from collections.abc import Iterable

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.core.senders import hash_of, known_sender
from localguard.rules.words import Words


class Senders:
    """Matches the rules that are about a person: by hash, by uid, or by a word in the name."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_sender: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        self._name_rules: list[Rule] = []
        for rule in rules:
            if rule.type == "name":
                self._name_rules.append(rule)
            elif rule.type == "sender":
                self._by_sender["hash", rule.pattern].append(rule)
            elif rule.type == "user":
                self._by_sender["uid", rule.pattern].append(rule)
                self._by_sender["hashed uid", hash_of(rule.pattern)].append(rule)
        self._names = Words([rule.pattern for rule in self._name_rules])

    def naming(self, item: Item) -> list[Rule]:
        return [rule for rule in self._by_id(item) + self._by_name(item) if item.kind in rule.surfaces]

    def _by_name(self, item: Item) -> list[Rule]:
        if not (self._name_rules and item.author and (name := item.author.name)):
            return []
        hits = self._names.match([name], math.inf, every=True).hits.get(name, ())
        return [self._name_rules[hit.pattern] for hit in hits]

    def _by_id(self, item: Item) -> list[Rule]:
        if not self._by_sender or (sender := known_sender(item)) is None:
            return []
        # Hashes collide, so a uid is compared as a uid wherever the site gives one.
        if item.kind == "danmaku":
            keys = (("hash", sender), ("hashed uid", sender))
        else:
            keys = (("uid", sender), ("hash", hash_of(sender)))
        return [rule for key in keys for rule in self._by_sender.get(key, ())]
