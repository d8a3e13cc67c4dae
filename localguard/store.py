"""The viewer's data folder and its SQLite file, which the daemon and the command line share."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from localguard.categories import DEFAULT_LEVELS
from localguard.errors import StoreError
from localguard.settings import Override, SettingsChange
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
)


def data_folder() -> Path:
    chosen = os.environ.get("LOCALGUARD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("LocalGuard", appauthor=False)


class Store:
    """Creates its file on first use."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "localguard.sqlite3"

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
    return Settings(bool(enabled), levels, comments, overrides), revision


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


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
