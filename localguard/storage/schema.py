"""The tables of the viewer's database, and the checksum that vouches for their rows."""

import json
import sqlite3
import zlib

# Step n takes a file from schema version n to n + 1. A released step is never edited.
MIGRATIONS = (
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
    (
        # Fails on a damaged cell, which the checksum must not vouch for.
        "SELECT max(json(aliases)) FROM names UNION SELECT max(json(levels)) FROM overrides",
        "CREATE TABLE seal (checksum INTEGER NOT NULL)",
        "INSERT INTO seal VALUES (0)",
    ),
)


def version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def migrate(database: sqlite3.Connection) -> None:
    if steps := MIGRATIONS[version(database) :]:
        for step in steps:
            for statement in step:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        seal(database)


def seal(database: sqlite3.Connection) -> None:
    database.execute("UPDATE seal SET checksum = ?", (_checksum(database),))


def is_sound(database: sqlite3.Connection) -> bool:
    """Also migrates it. SQLite checks its own structure, but notices no change inside a cell."""
    try:
        if database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            return False
        if "seal" in _tables(database) and not _is_sealed(database):
            return False
        migrate(database)
        return "seal" in _tables(database)
    except (sqlite3.DatabaseError, UnicodeError, TypeError):
        return False


def _is_sealed(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT checksum FROM seal").fetchall() == [(_checksum(database),)]


def _tables(database: sqlite3.Connection) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def _checksum(database: sqlite3.Connection) -> int:
    contents = [
        f'SELECT * FROM "{name}" ORDER BY rowid' for name in sorted(_tables(database)) if name != "seal"
    ]
    checksum = 0
    for query in ("SELECT name, sql FROM sqlite_master ORDER BY name", *contents):
        rows = database.execute(query)
        while some := rows.fetchmany(200):
            checksum = zlib.crc32(json.dumps(some).encode(), checksum)
    return checksum
