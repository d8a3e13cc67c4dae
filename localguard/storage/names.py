"""The protected names in the store. Two entries with one name become one."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from localguard.core.limits import check_name_count
from localguard.core.settings import NameChange, ProtectedName, name_key, tidy_name
from localguard.storage.store import Store, read_names, read_revision


class SavedName(NamedTuple):
    id: int
    entry: ProtectedName
    # The entries that it took the place of, by id: its own earlier state, and one that it was merged with.
    previous: dict[int, ProtectedName]


class SavedNames:
    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> tuple[dict[int, ProtectedName], int]:
        """By id, with the revision that they belong to."""
        with self._store.reading() as database:
            return read_names(database), read_revision(database)

    def add(self, draft: ProtectedName) -> SavedName:
        """A name that is already there gains the draft's aliases."""
        draft = tidy_name(draft.name, draft.aliases)
        with self._store.transaction() as database:
            names = read_names(database)
            duplicates = _duplicates(names, draft.name)
            if not duplicates:
                check_name_count(len(names) + 1)
                return SavedName(_write_name(database, None, draft), draft, {})
            name_id, duplicate = next(iter(duplicates.items()))
            merged = tidy_name(duplicate.name, duplicate.aliases + draft.aliases)
            return SavedName(_write_name(database, name_id, merged), merged, {name_id: duplicate})

    def change(self, name_id: int, change: NameChange) -> SavedName | None:
        """Renamed to another entry's name, it takes that one in. None if the id is unknown."""
        with self._store.transaction() as database:
            others = read_names(database)
            if (before := others.pop(name_id, None)) is None:
                return None
            name = before.name if change.name is None else change.name
            duplicates = _duplicates(others, name)
            unwanted = set(map(name_key, change.remove_aliases))
            kept = [alias for alias in before.aliases if name_key(alias) not in unwanted]
            inherited = [alias for duplicate in duplicates.values() for alias in duplicate.aliases]
            after = tidy_name(name, [*kept, *change.add_aliases, *inherited])
            database.executemany(
                "DELETE FROM names WHERE id = ?", [(duplicate_id,) for duplicate_id in duplicates]
            )
            return SavedName(_write_name(database, name_id, after), after, {name_id: before, **duplicates})

    def remove(self, name_id: int) -> ProtectedName | None:
        with self._store.transaction() as database:
            if removed := read_names(database).get(name_id):
                database.execute("DELETE FROM names WHERE id = ?", (name_id,))
                database.execute("UPDATE state SET revision = revision + 1")
            return removed


def replace_names(database: sqlite3.Connection, names: Iterable[ProtectedName]) -> None:
    database.execute("DELETE FROM names")
    database.execute("UPDATE state SET revision = revision + 1")
    for entry in names:
        _write_name(database, None, entry)


def _write_name(database: sqlite3.Connection, name_id: int | None, entry: ProtectedName) -> int:
    database.execute("UPDATE state SET revision = revision + 1")
    row = (name_id, entry.name, json.dumps(entry.aliases, ensure_ascii=False))
    database.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", row)
    return database.execute("SELECT last_insert_rowid()").fetchone()[0]


def _duplicates(names: dict[int, ProtectedName], name: str) -> dict[int, ProtectedName]:
    key = name_key(name)
    return {name_id: entry for name_id, entry in names.items() if name_key(entry.name) == key}
