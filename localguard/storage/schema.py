"""The tables of the viewer's database."""

import sqlite3

VERSION = 5
_FIRST_RELEASED = 4

_FIRST_TABLES = (
    """CREATE TABLE state (
        enabled INTEGER NOT NULL, revision INTEGER NOT NULL, judge TEXT NOT NULL,
        comments TEXT NOT NULL DEFAULT 'fold', rules_stamp INTEGER NOT NULL DEFAULT 0)""",
    "INSERT INTO state (enabled, revision, judge) VALUES (1, 0, '')",
    "CREATE TABLE levels (category TEXT PRIMARY KEY, level INTEGER NOT NULL)",
    """CREATE TABLE overrides (
        scope TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, levels TEXT NOT NULL,
        PRIMARY KEY (scope, id))""",
    "CREATE TABLE names (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, aliases TEXT NOT NULL)",
    """CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, type TEXT NOT NULL,
        pattern TEXT NOT NULL, surfaces TEXT NOT NULL, enabled INTEGER NOT NULL, origin TEXT NOT NULL,
        note TEXT NOT NULL, problem TEXT, created REAL NOT NULL)""",
    "CREATE INDEX stopped_rules ON rules (problem) WHERE problem IS NOT NULL",
    """CREATE TABLE tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
        name TEXT NOT NULL, created REAL NOT NULL, expires REAL)""",
    "CREATE TABLE revoked_names (name TEXT PRIMARY KEY)",
)

# Each leads to the version that is its key. A released step is never edited.
_MIGRATIONS = {
    5: (
        "DROP TABLE IF EXISTS seal",
        """CREATE TABLE surface_levels (
            kind TEXT NOT NULL, category TEXT NOT NULL, level INTEGER NOT NULL,
            PRIMARY KEY (kind, category))""",
        "ALTER TABLE state ADD min_author_level INTEGER NOT NULL DEFAULT 0",
        # After a start from nothing: the name of the damaged file that held the viewer's data.
        "ALTER TABLE state ADD lost_file TEXT",
        "ALTER TABLE rules ADD person TEXT",
        "ALTER TABLE rules ADD line TEXT",
        # Version 4 switched a regex off when one line made it slow. The viewer never chose that.
        "UPDATE rules SET enabled = 1, problem = NULL WHERE problem IS NOT NULL",
        "DROP INDEX stopped_rules",
        "ALTER TABLE tokens ADD parent INTEGER",
        "ALTER TABLE tokens ADD own_user_only INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE tokens ADD profile TEXT",
        "ALTER TABLE tokens ADD browser TEXT",
        "ALTER TABLE tokens ADD last_used REAL",
        # Version 4 gave an extension's token to any user, and did not note who was given a page's.
        "UPDATE tokens SET own_user_only = 1 WHERE name LIKE '%-extension://%'",
        "DELETE FROM tokens WHERE role != 'client'",
    ),
}


def version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def create(database: sqlite3.Connection) -> None:
    for statement in (*_FIRST_TABLES, f"PRAGMA user_version = {_FIRST_RELEASED}"):
        database.execute(statement)
    migrate(database)


def migrate(database: sqlite3.Connection) -> None:
    for target in range(version(database) + 1, VERSION + 1):
        for statement in (*_MIGRATIONS[target], f"PRAGMA user_version = {target}"):
            database.execute(statement)


def is_sound(database: sqlite3.Connection) -> bool:
    """Also migrates it. SQLite's check covers the structure; the queries after it, the cells' encoding."""
    try:
        if version(database) < _FIRST_RELEASED:
            return False
        if database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            return False
        migrate(database)
        for table, columns in _COLUMNS.items():
            database.execute(f"SELECT {columns} FROM {table}").fetchall()
        database.execute(
            "SELECT json(aliases) FROM names UNION SELECT json(levels) FROM overrides"
        ).fetchall()
        return database.execute("SELECT count(*) FROM state").fetchone() == (1,)
    except (sqlite3.DatabaseError, UnicodeError):
        return False


def _columns() -> dict[str, str]:
    database = sqlite3.connect(":memory:", isolation_level=None)
    create(database)
    rows = database.execute(
        """SELECT tables.name, group_concat(columns.name)
            FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns GROUP BY tables.name"""
    ).fetchall()
    database.close()
    return dict(rows)


_COLUMNS = _columns()
