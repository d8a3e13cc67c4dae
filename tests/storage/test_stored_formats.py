"""What a release stored opens, whole, in every later one. A file in stored/ is never edited."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from localguard.storage.backup import backup_text, make_backup, restore_backup
from localguard.storage.schema import MIGRATIONS
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens

STORED = Path(__file__).with_name("stored")
CHOICES = json.loads((STORED / "backup-2.json").read_bytes())


def assert_holds_the_choices(store):
    backup = json.loads(backup_text(make_backup(store)))
    for section in ("settings", "names", "rules"):
        assert backup[section] == CHOICES[section]


@pytest.mark.parametrize("dump", sorted(STORED.glob("database-*.sql")), ids=lambda path: path.stem)
def test_a_released_database_opens(home, dump):
    store = Store(home)
    home.mkdir()
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    assert_holds_the_choices(store)
    assert Tokens(store).admits("paired")
    assert Tokens(store).was_revoked("an extension")
    assert store.set_aside() == []


@pytest.mark.parametrize("backup", sorted(STORED.glob("backup-*.json")), ids=lambda path: path.stem)
def test_a_released_backup_restores(home, backup):
    restore_backup(Store(home), backup.read_bytes())
    assert_holds_the_choices(Store(home))


def test_todays_formats_have_their_samples(home):
    assert (STORED / f"database-{len(MIGRATIONS)}.sql").exists()
    assert (STORED / f"backup-{make_backup(Store(home))['localguard_backup']}.json").exists()
