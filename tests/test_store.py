import sqlite3
from contextlib import closing

import pytest

from localguard.categories import DEFAULT_LEVELS
from localguard.errors import StoreError
from localguard.settings import SettingsChange
from localguard.store import Store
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
