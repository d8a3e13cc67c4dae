"""The saved rules, in the store that the daemon and the command line share."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from localguard.core.messages import Message
from localguard.core.rule import Rule, Skipped
from localguard.core.senders import hash_of
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.storage.rules import (
    delete_rules,
    note_rules_changed,
    read_rules,
    read_rules_stamp,
    write_rule,
)
from localguard.storage.store import Store, read_revision


class Addition(NamedTuple):
    added: list[Rule]
    skipped: list[Skipped]
    # Corrections that said the opposite of the same line.
    replaced: list[Rule]
    # The saved rules that changed, as they were before.
    previous: list[Rule]


class Review(NamedTuple):
    """What adding a list would do."""

    new: list[Rule]
    # The rules that some of its drafts already are.
    saved: list[Rule]
    # Drafts that the list holds twice.
    repeated: list[Skipped]


class SavedRules:
    def __init__(self, store: Store, on_give_up: Callable[[Rule], None] = lambda _: None) -> None:
        self._store, self._on_give_up = store, on_give_up
        self._stamp: int | None = None
        self._in_force = NO_RULES
        self._lock = threading.Lock()

    def in_force(self) -> RuleSet:
        """Follows a change by any process at once, and costs next to nothing while there is none."""
        stamp = self._store.recall(read_rules_stamp)
        with self._lock:
            if stamp != self._stamp:
                with self._store.reading() as database:
                    stamp, rules = read_rules_stamp(database), read_rules(database)
                self._in_force, self._stamp = RuleSet(rules, self._on_give_up, self._in_force), stamp
            return self._in_force

    def rules(self) -> tuple[list[Rule], int]:
        """With the revision that they belong to."""
        with self._store.reading() as database:
            return read_rules(database), read_revision(database)

    def review(self, drafts: Sequence[Rule]) -> Review:
        index, review = _Index(self.rules()[0]), Review([], [], [])
        met: set[Rule] = set()
        for draft, is_overruled in zip(drafts, _overruled(drafts), strict=True):
            same = index.duplicate_of(draft)
            if same in met or (is_overruled and not same):
                review.repeated.append(
                    Skipped(draft.pattern, "duplicate", Message("the list holds it twice"))
                )
                continue
            (review.saved if same else review.new).append(same or draft)
            met.add(same or index.add(draft))
        return review

    def add(self, drafts: Sequence[Rule], changes: Mapping[Any, Mapping[str, Any]] = {}) -> Addition:
        """Also makes the `changes` to saved rules, by id. Past a limit, does nothing."""
        addition = Addition([], [], [], [])
        with self._store.transaction() as database:
            index = _Index()
            for rule in read_rules(database):
                if rule.id in changes and (changed := replace(rule, **changes[rule.id])) != rule:
                    addition.previous.append(rule)
                    rule = write_rule(database, changed)
                index.add(rule)
            for draft, is_overruled in zip(drafts, _overruled(drafts), strict=True):
                same = index.duplicate_of(draft)
                if same and not same.enabled and draft.enabled and draft.origin != "imported":
                    # Asking for a rule again switches it back on. Importing a list again does not.
                    addition.previous.append(index.remove(same))
                    person, line = draft.person or same.person, draft.line or same.line
                    draft = replace(same, enabled=True, person=person, line=line)
                elif same or is_overruled:
                    addition.skipped.append(
                        Skipped(draft.pattern, "duplicate", Message("it is already a rule"))
                    )
                    continue
                addition.added.append(index.add(write_rule(database, draft)))
                addition.replaced.extend(map(index.remove, index.opposites_of(draft)))
            delete_rules(database, addition.replaced)
            if addition.added or addition.previous:
                note_rules_changed(database)
        return addition

    def change(self, rule_id: int, **fields: Any) -> Rule | None:
        with self._store.transaction() as database:
            rule = next((rule for rule in read_rules(database) if rule.id == rule_id), None)
            if rule is None:
                return None
            rule = write_rule(database, replace(rule, **fields))
            note_rules_changed(database)
            return rule

    def remove(self, ids: Collection[int]) -> list[Rule]:
        with self._store.transaction() as database:
            wanted = set(ids)
            removed = [rule for rule in read_rules(database) if rule.id in wanted]
            if removed:
                delete_rules(database, removed)
                note_rules_changed(database)
        return removed


class _Index:
    """Rules by what they match."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules: dict[tuple[str, str, str], list[Rule]] = defaultdict(list)
        for rule in rules:
            self.add(rule)

    def add(self, rule: Rule) -> Rule:
        self._rules[_identity(rule)].append(rule)
        return rule

    def remove(self, rule: Rule) -> Rule:
        self._rules[_identity(rule)].remove(rule)
        return rule

    def duplicate_of(self, draft: Rule) -> Rule | None:
        """The rule that makes `draft` needless; one that is on, if there is a choice."""
        covering = [rule for rule in self._rules[_identity(draft)] if _covers(rule, draft)]
        return max(covering, key=lambda rule: rule.enabled, default=None)

    def opposites_of(self, draft: Rule) -> list[Rule]:
        if draft.type != "like" or not draft.enabled:
            return []
        opposite = replace(draft, action="allow" if draft.action == "block" else "block")
        return [rule for rule in self._rules[_identity(opposite)] if set(rule.surfaces) & set(draft.surfaces)]


def _identity(rule: Rule) -> tuple[str, str, str]:
    if rule.type == "user":
        return rule.action, "sender", hash_of(rule.pattern)
    return rule.action, rule.type, rule.pattern.lower() if rule.type in ("word", "name") else rule.pattern


def _covers(rule: Rule, draft: Rule) -> bool:
    if draft.type == "user" and (rule.type, rule.pattern) != ("user", draft.pattern):
        # Two uids can share a hash, and a uid says more than its hash.
        return False
    if draft.type == "sender" and rule.type == "user" and draft.created is not None:
        # A rule that is put back comes back as it was.
        return False
    # A list holds no surfaces, and the viewer may have moved its rule to others since.
    is_listed = draft.origin == "imported" and (rule.origin == "imported" or "danmaku" in rule.surfaces)
    return set(draft.surfaces) <= set(rule.surfaces) or (is_listed and draft.created is None)


def _overruled(drafts: Sequence[Rule]) -> list[bool]:
    """Where a list holds a rule both on and off, the player applies it."""
    keys = [(draft.type, draft.surfaces, _identity(draft)) for draft in drafts]
    switched_on = {key for key, draft in zip(keys, drafts, strict=True) if draft.enabled}
    return [not draft.enabled and key in switched_on for key, draft in zip(keys, drafts, strict=True)]
