"""The viewer's saved data, which the daemon and the command line share."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from localguard.core.categories import DEFAULT_LEVELS
from localguard.core.errors import StoreError
from localguard.core.limits import check_override_count
from localguard.core.rule import SURFACES
from localguard.core.settings import Override, ProtectedName, Settings, SettingsChange
from localguard.storage.datafile import DataFile, Signature

T = TypeVar("T")


class Store:
    """Creates its file on first use. Reads come from a copy in memory, and cost one `stat` of the file."""

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        """With `read_only`, nothing is ever created, migrated or repaired on the disk."""
        self._file = DataFile(folder, read_only)
        self.path = self._file.path
        self._lock = threading.RLock()
        self._snapshot: sqlite3.Connection | None = None
        self._signature: Signature = None
        self._recalled: dict[Callable[[sqlite3.Connection], Any], Any] = {}
        self._unsaved_judge: str | None = None

    def exists(self) -> bool:
        """Whether anything was ever saved, if only the spare copy is left."""
        return any(self.path.parent.glob("*.sqlite3"))

    def set_aside(self) -> list[Path]:
        """The damaged files that lie in the data folder, oldest first."""
        return self._file.set_aside()

    def lost_file(self) -> Path | None:
        """The damaged file whose data no copy brought back; until a restore, or until it is removed."""
        with self.reading() as database:
            (name,) = database.execute("SELECT lost_file FROM state").fetchone()
        return path if name and (path := self.path.parent / name).exists() else None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Holds every change that any process has finished. Never to be used inside a transaction."""
        signature = self._file.signature()
        with self._lock:
            # Looks again, since another thread may have loaded it meanwhile.
            if self._snapshot is None or signature != self._signature != self._file.signature():
                snapshot, self._signature = self._file.load()
                self._note_unsaved_judge(snapshot)
                if self._snapshot:
                    self._snapshot.close()
                self._snapshot, self._recalled = snapshot, {}
            yield self._snapshot

    def recall(self, read: Callable[[sqlite3.Connection], T]) -> T:
        """Calls `read` once for each state of the file. All callers share the result."""
        with self.reading() as database:
            if read not in self._recalled:
                self._recalled[read] = read(database)
            return self._recalled[read]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """For changes: all or nothing, and one at a time across processes."""
        with self._file.transaction() as database:
            self._note_unsaved_judge(database)
            yield database
        self._unsaved_judge = None

    def settings(self) -> tuple[Settings, int]:
        """With the revision that they belong to."""
        return self.recall(read_settings)

    def change_settings(self, change: SettingsChange) -> None:
        with self.transaction() as database:
            write_settings(database, change)

    def note_judge(self, fingerprint: str) -> None:
        """Moves the revision on when the code or the models are not those of the last run."""
        self._unsaved_judge = fingerprint
        with self.reading() as snapshot:
            self._note_unsaved_judge(snapshot)
            self._recalled = {}
        try:
            with self.transaction():
                pass
        except StoreError as error:
            # On a full disk the daemon must still judge. The next change that succeeds saves it.
            logging.getLogger(__name__).warning("%s", error)

    def _note_unsaved_judge(self, database: sqlite3.Connection) -> None:
        if self._unsaved_judge is not None:
            database.execute(
                "UPDATE state SET judge = :new, revision = revision + 1 WHERE judge != :new",
                {"new": self._unsaved_judge},
            )


def read_revision(database: sqlite3.Connection) -> int:
    return database.execute("SELECT revision FROM state").fetchone()[0]


def read_names(database: sqlite3.Connection) -> dict[int, ProtectedName]:
    return {
        name_id: ProtectedName(name=name, aliases=json.loads(aliases))
        for name_id, name, aliases in database.execute("SELECT id, name, aliases FROM names ORDER BY id")
    }


def read_settings(database: sqlite3.Connection) -> tuple[Settings, int]:
    enabled, comments, min_author_level, revision = database.execute(
        "SELECT enabled, comments, min_author_level, revision FROM state"
    ).fetchone()
    chosen = dict(database.execute("SELECT category, level FROM levels"))
    levels = {category: chosen.get(category, level) for category, level in DEFAULT_LEVELS.items()}
    rows = database.execute("SELECT scope, id, name, levels FROM overrides ORDER BY rowid")
    overrides = tuple(
        Override.model_construct(scope=scope, id=page, name=name, levels=json.loads(own))
        for scope, page, name, own in rows
    )
    query = "SELECT category, level FROM surface_levels WHERE kind = ? ORDER BY category"
    settings = Settings(
        enabled=bool(enabled),
        levels=levels,
        comments=comments,
        overrides=overrides,
        names=tuple(read_names(database).values()),
        surfaces={kind: dict(database.execute(query, (kind,))) for kind in SURFACES},
        min_author_level=min_author_level,
    )
    return settings, revision


def write_settings(database: sqlite3.Connection, change: SettingsChange) -> None:
    database.executemany("INSERT OR REPLACE INTO levels VALUES (?, ?)", change.levels.items())
    for kind, levels in change.surfaces.items():
        if levels is None:
            database.execute("DELETE FROM surface_levels WHERE kind = ?", (kind,))
        for category, level in (levels or {}).items():
            database.execute("DELETE FROM surface_levels WHERE kind = ? AND category = ?", (kind, category))
            if level is not None:
                database.execute("INSERT INTO surface_levels VALUES (?, ?, ?)", (kind, category, level))
    database.executemany(
        """INSERT INTO overrides VALUES (?, ?, ?, ?)
            ON CONFLICT (scope, id) DO UPDATE SET name = excluded.name, levels = excluded.levels""",
        [(entry.scope, entry.id, entry.name, json.dumps(entry.levels)) for entry in change.overrides],
    )
    database.execute("DELETE FROM overrides WHERE levels = '{}'")
    check_override_count(database.execute("SELECT count(*) FROM overrides").fetchone()[0])
    database.execute(
        "UPDATE state SET enabled = coalesce(?, enabled), comments = coalesce(?, comments), "
        "min_author_level = coalesce(?, min_author_level), revision = revision + 1",
        (change.enabled, change.comments, change.min_author_level),
    )
