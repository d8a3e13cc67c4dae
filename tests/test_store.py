import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from localguard.categories import DEFAULT_LEVELS
from localguard.errors import StoreError
from localguard.settings import NameChange, ProtectedName, SettingsChange
from localguard.store import _MIGRATIONS, Store
from localguard.verdict import Settings


def test_settings_outlive_the_process(home):
    Store(home).change_settings(SettingsChange(enabled=False, levels={"spoiler": 3}))
    Store(home).change_settings(SettingsChange(levels={"junk": 1}))
    assert Store(home).settings() == (Settings(False, {**DEFAULT_LEVELS, "spoiler": 3, "junk": 1}), 2)


def test_the_revision_follows_the_models(home):
    revisions = []
    for fingerprint in ("first", "first", "second"):
        Store(home).note_judge(fingerprint)
        revisions.append(Store(home).settings()[1])
    assert revisions == [1, 1, 2]


def test_a_newer_or_damaged_file_is_named_and_left_alone(home):
    store = Store(home)
    store.settings()
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, cause in (
        (store.path.read_bytes(), "newer LocalGuard"),
        (b"not a database" * 20, store.path.name),
    ):
        store.path.write_bytes(content)
        with pytest.raises(StoreError, match=cause):
            store.change_settings(SettingsChange(enabled=True))
        assert store.path.read_bytes() == content


def test_a_file_from_before_names_keeps_its_settings_and_takes_names(home):
    store = Store(home)
    home.mkdir()
    with closing(sqlite3.connect(store.path)) as database, database:
        for statement in (*_MIGRATIONS[0], *_MIGRATIONS[1], "PRAGMA user_version = 2"):
            database.execute(statement)
        database.execute("INSERT INTO levels VALUES ('junk', 3)")
    assert store.settings() == (Settings(levels={**DEFAULT_LEVELS, "junk": 3}), 0)

    entry = ProtectedName(name="星野", aliases=("小星",))
    store.add_name(entry)
    assert Store(home).settings() == (Settings(levels={**DEFAULT_LEVELS, "junk": 3}, names=(entry,)), 1)


def test_simultaneous_edits_of_one_name_all_count(home):
    name_id = Store(home).add_name(ProtectedName(name="星野")).id
    aliases = [f"星{number}" for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        for alias in aliases:
            pool.submit(Store(home).change_name, name_id, NameChange(add_aliases=(alias,)))
    assert set(Store(home).names()[0][name_id].aliases) == set(aliases)


def test_a_removed_name_does_not_linger_in_the_file(home):
    store = Store(home)
    saved = store.add_name(ProtectedName(name="星野", aliases=("小星",)))
    assert "小星".encode() in store.path.read_bytes()
    store.remove_name(saved.id)
    assert "星".encode() not in store.path.read_bytes()
