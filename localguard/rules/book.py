"""The saved rules, in the store that the daemon and the command line share."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from localguard.core.errors import StoreError
from localguard.core.rule import Rule, Skipped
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


class RuleBook:
    def __init__(self, store: Store, report_runaway: Callable[[Rule], None] = lambda _: None) -> None:
        self._store, self._report_runaway = store, report_runaway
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
                self._in_force, self._stamp = RuleSet(rules, self._switch_off, self._in_force), stamp
            return self._in_force

    def rules(self) -> tuple[list[Rule], int]:
        """With the revision that they belong to."""
        with self._store.reading() as database:
            return read_rules(database), read_revision(database)

    def stopped_count(self) -> int:
        with self._store.reading() as database:
            return database.execute("SELECT count(*) FROM rules WHERE problem IS NOT NULL").fetchone()[0]

    def add(self, drafts: Sequence[Rule]) -> Addition:
        """Past a limit, adds nothing."""
        addition = Addition([], [], [])
        with self._store.transaction() as database:
            saved: dict[tuple[str, str, str], list[Rule]] = defaultdict(list)
            for rule in read_rules(database):
                saved[_identity(rule)].append(rule)
            # Where a list holds a rule both on and off, the player applies it.
            switched_on = {(_identity(draft), draft.surfaces) for draft in drafts if draft.enabled}
            for draft in drafts:
                same = saved[_identity(draft)]
                twin = _twin(draft, same)
                if twin and not twin.enabled and draft.enabled and draft.origin != "imported":
                    # Asking for a rule again switches it back on. Importing a list again does not.
                    same.remove(twin)
                    rule = write_rule(database, replace(twin, enabled=True, problem=None))
                elif twin or (not draft.enabled and (_identity(draft), draft.surfaces) in switched_on):
                    addition.skipped.append(Skipped(draft.pattern, "duplicate", "it is already a rule"))
                    continue
                else:
                    rule = write_rule(database, draft)
                same.append(rule)
                addition.added.append(rule)
                if draft.type == "like" and draft.enabled:
                    opposite = replace(draft, action="allow" if draft.action == "block" else "block")
                    addition.replaced.extend(_withdraw(database, saved[_identity(opposite)], draft))
            if addition.added:
                note_rules_changed(database)
        return addition

    def change(self, rule_id: int, **fields: Any) -> Rule | None:
        with self._store.transaction() as database:
            rule = next((rule for rule in read_rules(database) if rule.id == rule_id), None)
            if rule is None:
                return None
            if fields.get("enabled"):
                fields["problem"] = None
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

    def _switch_off(self, rule: Rule) -> None:
        # The matcher has dropped it already, so a store that cannot be written need not fail the verdicts.
        with suppress(StoreError):
            with self._store.transaction() as database:
                update = "UPDATE rules SET enabled = 0, problem = 'too_slow' WHERE id = ? AND enabled"
                if database.execute(update, (rule.id,)).rowcount:
                    note_rules_changed(database)
                    self._report_runaway(rule)
            with self._lock:
                # That matcher must not be used again, even if the rule is back on by the next request.
                self._stamp, self._in_force = None, NO_RULES


def _identity(rule: Rule) -> tuple[str, str, str]:
    return rule.action, rule.type, rule.pattern.lower() if rule.type == "word" else rule.pattern


def _twin(draft: Rule, same: Sequence[Rule]) -> Rule | None:
    """The saved rule that makes `draft` needless; one that is on, if there is a choice."""
    covering = [
        rule
        for rule in same
        # The viewer may have moved an imported rule to other surfaces since.
        if set(draft.surfaces) <= set(rule.surfaces) or rule.origin == draft.origin == "imported"
    ]
    return max(covering, key=lambda rule: rule.enabled, default=None)


def _withdraw(database: sqlite3.Connection, opposites: list[Rule], draft: Rule) -> list[Rule]:
    withdrawn = [rule for rule in opposites if set(rule.surfaces) & set(draft.surfaces)]
    opposites[:] = [rule for rule in opposites if rule not in withdrawn]
    delete_rules(database, withdrawn)
    return withdrawn
