"""The viewer's rules in the database."""

import sqlite3
import time
from collections.abc import Iterable
from dataclasses import fields, replace

from localguard.core.limits import check_rule_count
from localguard.core.rule import Rule

_COLUMNS = [field.name for field in fields(Rule)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM rules ORDER BY id"
_INSERT = f"INSERT OR REPLACE INTO rules ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"


def read_rules(database: sqlite3.Connection) -> list[Rule]:
    return [
        Rule(rule_type, pattern, action, tuple(surfaces.split()), bool(enabled), *rest)
        for rule_type, pattern, action, surfaces, enabled, *rest in database.execute(_SELECT)
    ]


def read_rules_stamp(database: sqlite3.Connection) -> int:
    """Changes with the rules alone, so that moving a switch does not compile them again."""
    return database.execute("SELECT rules_stamp FROM state").fetchone()[0]


def write_rule(database: sqlite3.Connection, rule: Rule) -> Rule:
    """Adds a draft, or overwrites the rule with its id. The caller ends with `note_rules_changed`."""
    if rule.created is None:
        rule = replace(rule, created=time.time())
    row = [" ".join(rule.surfaces) if column == "surfaces" else getattr(rule, column) for column in _COLUMNS]
    return replace(rule, id=database.execute(_INSERT, row).lastrowid)


def delete_rules(database: sqlite3.Connection, rules: Iterable[Rule]) -> None:
    database.executemany("DELETE FROM rules WHERE id = ?", [(rule.id,) for rule in rules])


def replace_rules(database: sqlite3.Connection, drafts: Iterable[Rule]) -> None:
    database.execute("DELETE FROM rules")
    for draft in drafts:
        write_rule(database, draft)
    note_rules_changed(database)


def note_rules_changed(database: sqlite3.Connection) -> None:
    """Raises past a limit, which rolls the transaction back."""
    check_rule_count(
        *database.execute("SELECT count(*), count(*) FILTER (WHERE type = 'regex') FROM rules").fetchone()
    )
    database.execute("UPDATE state SET revision = revision + 1, rules_stamp = random()")
