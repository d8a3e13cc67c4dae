"""The viewer's data folder and its SQLite file, which the daemon and the command line share."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from localguard.categories import DEFAULT_LEVELS
from localguard.errors import StoreError
from localguard.limits import check_name_count
from localguard.settings import NameChange, Override, ProtectedName, SettingsChange, name_key, tidy_name
from localguard.verdict import Settings

# Step n takes a file from schema version n to n + 1. A released step is never edited.
_MIGRATIONS = (
    (
        "CREATE TABLE state (enabled INTEGER NOT NULL, revision INTEGER NOT NULL, judge TEXT NOT NULL)",
        "INSERT INTO state VALUES (1, 0, '')",
        "CREATE TABLE levels (category TEXT PRIMARY KEY, level INTEGER NOT NULL)",
        """CREATE TABLE tokens (
            id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
            name TEXT NOT NULL, created REAL NOT NULL, expires REAL)""",
        "CREATE TABLE revoked_names (name TEXT PRIMARY KEY)",
    ),
    (
        "ALTER TABLE state ADD comments TEXT NOT NULL DEFAULT 'fold'",
        # Changes with the rules alone, so that moving a switch does not compile them again.
        "ALTER TABLE state ADD rules_stamp INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE overrides (
            scope TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, levels TEXT NOT NULL,
            PRIMARY KEY (scope, id))""",
        """CREATE TABLE rules (
            id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, type TEXT NOT NULL,
            pattern TEXT NOT NULL, surfaces TEXT NOT NULL, enabled INTEGER NOT NULL, origin TEXT NOT NULL,
            note TEXT NOT NULL, problem TEXT, created REAL NOT NULL)""",
        "CREATE INDEX stopped_rules ON rules (problem) WHERE problem IS NOT NULL",
    ),
    ("CREATE TABLE names (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, aliases TEXT NOT NULL)",),
)


class SavedName(NamedTuple):
    id: int
    entry: ProtectedName
    # The entries that it took the place of, by id: its own earlier state, and one that it was merged with.
    previous: dict[int, ProtectedName]


def data_folder() -> Path:
    chosen = os.environ.get("LOCALGUARD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("LocalGuard", appauthor=False)


class Store:
    """Creates its file on first use."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "localguard.sqlite3"

    def set_aside(self) -> list[Path]:
        """The damaged files that lie in the data folder, oldest first."""
        return sorted(self.path.parent.glob("damaged-*.sqlite3"))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=10)) as database:
                # A line that the viewer marked and then unmarked must not linger in a free page.
                database.execute("PRAGMA secure_delete = ON")
                self._migrate(database)
                with database:
                    yield database
        except (sqlite3.Error, OSError) as error:
            raise StoreError(
                f"Cannot use {self.path}: {error}. LOCALGUARD_HOME picks another folder."
            ) from None

    def settings(self) -> tuple[Settings, int]:
        """With the revision that they belong to."""
        with self.transaction() as database:
            database.execute("BEGIN")
            return read_settings(database)

    def change_settings(self, change: SettingsChange) -> None:
        with self.transaction() as database:
            write_settings(database, change)

    def names(self) -> tuple[dict[int, ProtectedName], int]:
        """By id, with the revision that they belong to."""
        with self.transaction() as database:
            database.execute("BEGIN")
            return _read_names(database), database.execute("SELECT revision FROM state").fetchone()[0]

    def add_name(self, draft: ProtectedName) -> SavedName:
        """A name that is already there gains the draft's aliases."""
        draft = tidy_name(draft.name, draft.aliases)
        with self.transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            names = _read_names(database)
            twins = _twins(names, draft.name)
            if not twins:
                check_name_count(len(names) + 1)
                return SavedName(_write_name(database, None, draft), draft, {})
            name_id, twin = next(iter(twins.items()))
            merged = tidy_name(twin.name, twin.aliases + draft.aliases)
            return SavedName(_write_name(database, name_id, merged), merged, {name_id: twin})

    def change_name(self, name_id: int, change: NameChange) -> SavedName | None:
        """Renamed to another entry's name, it takes that one in. None if the id is unknown."""
        with self.transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            others = _read_names(database)
            if (before := others.pop(name_id, None)) is None:
                return None
            name = before.name if change.name is None else change.name
            twins = _twins(others, name)
            unwanted = set(map(name_key, change.remove_aliases))
            kept = [alias for alias in before.aliases if name_key(alias) not in unwanted]
            inherited = [alias for twin in twins.values() for alias in twin.aliases]
            after = tidy_name(name, [*kept, *change.add_aliases, *inherited])
            database.executemany("DELETE FROM names WHERE id = ?", [(twin_id,) for twin_id in twins])
            return SavedName(_write_name(database, name_id, after), after, {name_id: before, **twins})

    def remove_name(self, name_id: int) -> ProtectedName | None:
        with self.transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            if removed := _read_names(database).get(name_id):
                database.execute("DELETE FROM names WHERE id = ?", (name_id,))
                database.execute("UPDATE state SET revision = revision + 1")
            return removed

    def note_judge(self, fingerprint: str) -> None:
        """Moves the revision on when the code or the models are not those of the last run."""
        with self.transaction() as database:
            database.execute(
                "UPDATE state SET judge = :new, revision = revision + 1 WHERE judge != :new",
                {"new": fingerprint},
            )

    def _migrate(self, database: sqlite3.Connection) -> None:
        if _version(database) == len(_MIGRATIONS):
            return
        with database:
            # Read again under the lock: another process may have just done it.
            database.execute("BEGIN IMMEDIATE")
            if _version(database) > len(_MIGRATIONS):
                raise StoreError(f"{self.path} was written by a newer LocalGuard. Update this one.")
            for step in _MIGRATIONS[_version(database) :]:
                for statement in step:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")


def read_settings(database: sqlite3.Connection) -> tuple[Settings, int]:
    enabled, comments, revision = database.execute("SELECT enabled, comments, revision FROM state").fetchone()
    chosen = dict(database.execute("SELECT category, level FROM levels"))
    levels = {category: chosen.get(category, level) for category, level in DEFAULT_LEVELS.items()}
    rows = database.execute("SELECT scope, id, name, levels FROM overrides ORDER BY rowid")
    overrides = tuple(
        Override.model_construct(scope=scope, id=page, name=name, levels=json.loads(own))
        for scope, page, name, own in rows
    )
    names = tuple(_read_names(database).values())
    return Settings(bool(enabled), levels, comments, overrides, names), revision


def write_settings(database: sqlite3.Connection, change: SettingsChange) -> None:
    database.executemany("INSERT OR REPLACE INTO levels VALUES (?, ?)", change.levels.items())
    database.executemany(
        """INSERT INTO overrides VALUES (?, ?, ?, ?)
            ON CONFLICT (scope, id) DO UPDATE SET name = excluded.name, levels = excluded.levels""",
        [(entry.scope, entry.id, entry.name, json.dumps(entry.levels)) for entry in change.overrides],
    )
    database.execute("DELETE FROM overrides WHERE levels = '{}'")
    database.execute(
        "UPDATE state SET enabled = coalesce(?, enabled), comments = coalesce(?, comments), "
        "revision = revision + 1",
        (change.enabled, change.comments),
    )


def replace_names(database: sqlite3.Connection, names: Iterable[ProtectedName]) -> None:
    database.execute("DELETE FROM names")
    database.execute("UPDATE state SET revision = revision + 1")
    for entry in names:
        _write_name(database, None, entry)


def _read_names(database: sqlite3.Connection) -> dict[int, ProtectedName]:
    return {
        name_id: ProtectedName(name=name, aliases=json.loads(aliases))
        for name_id, name, aliases in database.execute("SELECT id, name, aliases FROM names ORDER BY id")
    }


def _write_name(database: sqlite3.Connection, name_id: int | None, entry: ProtectedName) -> int:
    database.execute("UPDATE state SET revision = revision + 1")
    row = (name_id, entry.name, json.dumps(entry.aliases, ensure_ascii=False))
    database.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", row)
    return database.execute("SELECT last_insert_rowid()").fetchone()[0]


def _twins(names: dict[int, ProtectedName], name: str) -> dict[int, ProtectedName]:
    key = name_key(name)
    return {name_id: entry for name_id, entry in names.items() if name_key(entry.name) == key}


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
