"""One file for everything that the viewer has chosen: settings, names, rules, corrections. Never tokens."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from localguard.core.errors import StoreError
from localguard.core.messages import Message
from localguard.core.rule import Rule
from localguard.core.settings import ProtectedName, Settings, SettingsChange
from localguard.storage import schema
from localguard.storage.files import write_atomically
from localguard.storage.names import replace_names
from localguard.storage.rules import read_rules, replace_rules
from localguard.storage.store import Store, read_settings, write_settings

VERSION = 3
OLDEST_VERSION = 2
# Of what restores replaced.
_MOST_COPIES = 20


class Backup(NamedTuple):
    """What `rules.backup_file.read_backup` makes of a file."""

    settings: SettingsChange
    names: list[ProtectedName]
    rules: list[Rule]


def make_backup(store: Store) -> dict[str, Any]:
    with store.reading() as database:
        backup = _contents(database)
    if (lost := store.lost_file()) and backup == _defaults():
        raise StoreError(
            Message(
                "There is nothing to back up: {path} is damaged, and there was no sound copy. "
                "`localguard restore FILE` reads an earlier backup.",
                path=lost,
            )
        )
    return backup


def backup_text(backup: dict[str, Any]) -> str:
    return json.dumps(backup, ensure_ascii=False, indent=1) + "\n"


def restore_backup(store: Store, backup: Backup) -> Path | None:
    """Replaces all settings, names and rules, or nothing. Returns the backup of what changed, if any did."""
    with store.transaction() as database:
        replaced = _contents(database)
        for table in ("levels", "surface_levels", "overrides"):
            database.execute(f"DELETE FROM {table}")
        database.execute(
            "UPDATE state SET enabled = ?, comments = ?, min_author_level = ?, lost_file = NULL",
            (Settings.enabled, Settings.comments, Settings.min_author_level),
        )
        write_settings(database, backup.settings)
        replace_names(database, backup.names)
        replace_rules(database, backup.rules)
        if replaced == _contents(database):
            return None
        return _keep(backup_text(replaced).encode(), store.path.parent)


def _keep(content: bytes, folder: Path) -> Path:
    """The latest copy always has the same name, and the earlier ones have their dates."""
    latest = folder / "before-restore.json"
    if latest.exists():
        seconds, nanoseconds = divmod(latest.stat().st_mtime_ns, 10**9)
        date = f"{time.strftime('%Y%m%d-%H%M%S', time.localtime(seconds))}-{nanoseconds:09}"
        while (dated := folder / f"before-restore-{date}.json").exists():
            date += "0"
        latest.rename(dated)
    write_atomically(latest, content, private=True)
    # Going back and forth between two states must not push out a third.
    kept = {content}
    for path in sorted(folder.glob("before-restore-*.json"), key=lambda path: path.stem, reverse=True):
        earlier = path.read_bytes()
        if earlier in kept or len(kept) == _MOST_COPIES:
            path.unlink()
        else:
            kept.add(earlier)
    return latest


def _contents(database: sqlite3.Connection) -> dict[str, Any]:
    settings, rules = read_settings(database)[0], read_rules(database)
    return {
        "localguard_backup": VERSION,
        "settings": settings.as_json(),
        "names": [entry.model_dump(mode="json") for entry in settings.names],
        "rules": [{name: value for name, value in rule.as_json().items() if name != "id"} for rule in rules],
    }


def _defaults() -> dict[str, Any]:
    with closing(sqlite3.connect(":memory:")) as database:
        schema.create(database)
        return _contents(database)
